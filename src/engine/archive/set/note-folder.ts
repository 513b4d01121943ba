import { randomBytes } from 'node:crypto';
import * as fs from 'node:fs';
import { join } from 'node:path';
import { attempt, damage } from '../../base/errors.js';
import { onDisk } from '../../base/path-text.js';
import { zstdCompress, zstdExpand } from '../../codecs/zstd/encoder.js';
import { decryptFrame, encrypted } from '../../frames/cipher.js';
import { FrameKind, buildFrame, contentOf, isSealed, seal, unsealed } from '../../frames/frame.js';
import { PRIVATE } from '../../store/access.js';
import { confirmed, diskStorage, type Storage } from '../../store/storage.js';

const MOST_NOTE_BYTES = 1024 * 1024 * 1024;
const FAST_LEVEL = 1;

/** A folder in which the processes of one job leave values for each other. */
export class NoteFolder {
  constructor(
    readonly path: string,
    readonly storage: Storage = diskStorage,
  ) {}

  pathOf(name: string): string {
    return join(this.path, name);
  }

  /** A name that no other process has, for a file in the making. */
  draftOf(name: string): string {
    return this.pathOf(`${name}.${randomBytes(6).toString('hex')}.draft`);
  }

  has(name: string): boolean {
    return fs.existsSync(onDisk(this.pathOf(name)));
  }

  /** Stores a value that JSON can hold, whole or not at all. */
  async put(name: string, value: unknown, key?: Uint8Array): Promise<void> {
    const json = zstdCompress(Buffer.from(JSON.stringify(value)), FAST_LEVEL);
    const bytes = seal(encrypted(buildFrame(FrameKind.job, [json]), key), 0);
    const draft = this.draftOf(name);
    const file = this.storage.create(draft, PRIVATE.permissions);
    try {
      file.write(bytes, 0);
      await confirmed(file.sync());
    } finally {
      file.close();
    }
    this.storage.rename(draft, this.pathOf(name));
  }

  /** Whether `put` wrote the file of that name. */
  protected isNote(name: string): boolean {
    try {
      return isSealed(unsealed(fs.readFileSync(onDisk(this.pathOf(name)))), 0);
    } catch {
      return false;
    }
  }

  /** What `put` stored. Only Coldframe writes here, so its digest is all that is checked. */
  get<Value>(name: string, key?: Uint8Array): Value | undefined {
    if (!this.has(name)) return undefined;
    const path = this.pathOf(name);
    const frame = attempt(`read ${path}`, () => fs.readFileSync(onDisk(path)));
    if (!isSealed(unsealed(frame), 0)) throw damage(`${path} is damaged.`);
    const json = zstdExpand(contentOf(key ? decryptFrame(frame, key) : frame), MOST_NOTE_BYTES);
    return JSON.parse(Buffer.from(json.buffer, json.byteOffset, json.length).toString()) as Value;
  }
}
