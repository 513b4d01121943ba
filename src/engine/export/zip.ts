import { isUtf8 } from 'node:buffer';
import {
  Uint8ArrayReader,
  ZipWriter,
  configure,
  type ZipWriterAddDataOptions,
} from '@zip.js/zip.js/lib/zip-core-custom.js';
import type { Entry, FileEntry } from '../archive/catalog/entry.js';
import { pathBytes } from '../base/path-text.js';
import { NS_PER_SECOND } from '../base/units.js';
import { counted } from '../base/wording.js';
import { memberName, permissionsOf, type Bundle, type Write } from './bundle.js';
import { ParallelGzip } from './parallel-gzip.js';

const CHUNK_BYTES = 1024 * 1024;
const FILE_TYPES = { file: 0o100000, folder: 0o040000, link: 0o120000 };
/** The time that unzip restores is a signed 32-bit count of seconds, and it takes none before 1970. */
const LAST_SECOND = 2 ** 31 - 1;

/** A zip file of deflated members, in Zip64 where sizes or counts call for that. */
export class ZipBundle implements Bundle {
  readonly hasHardLinks = false;
  private readonly zip: ZipWriter<unknown>;
  private file?: { input: WritableStreamDefaultWriter<Uint8Array>; added: Promise<unknown> };
  private oddTimes = 0;

  constructor(output: Write) {
    configure({
      useWebWorkers: false,
      chunkSize: CHUNK_BYTES,
      CompressionStream: ParallelGzip as never,
    });
    this.zip = new ZipWriter(new WritableStream({ write: output }), { encodeText: pathBytes });
  }

  get warnings(): string[] {
    if (this.oddTimes === 0) return [];
    return [
      `Most programs will not restore a time before 1970 or after January 2038 from a zip file: ${counted(this.oddTimes, 'path')}.`,
    ];
  }

  async add(entry: Entry): Promise<void> {
    const body =
      entry.type === 'folder' ? undefined : new Uint8ArrayReader(pathBytes(entry.linkTarget ?? ''));
    const stored = { level: 0, dataDescriptor: false, directory: entry.type === 'folder' };
    await this.zip.add(memberName(entry), body, { ...this.optionsFor(entry), ...stored });
  }

  async begin(file: FileEntry): Promise<void> {
    const { readable, writable } = new TransformStream<Uint8Array, Uint8Array>();
    const body = { readable, size: file.content.size };
    const added = this.zip.add(file.path, body, this.optionsFor(file));
    // A failure shows in the next write, or at the file's end.
    added.catch((error: unknown) => readable.cancel(error)).catch(() => undefined);
    this.file = { input: writable.getWriter(), added };
  }

  async write(bytes: Uint8Array): Promise<void> {
    for (let at = 0; at < bytes.length; at += CHUNK_BYTES) {
      // A copy, since the stream keeps it for longer than the caller does.
      await this.file?.input.write(new Uint8Array(bytes.subarray(at, at + CHUNK_BYTES)));
    }
  }

  async end(): Promise<void> {
    await Promise.all([this.file?.added, this.file?.input.close()]);
    this.file = undefined;
  }

  async finish(): Promise<void> {
    await this.zip.close();
  }

  async abort(): Promise<void> {
    await Promise.allSettled([this.file?.input.abort(new Error('abandoned')), this.file?.added]);
  }

  private optionsFor(entry: Entry): ZipWriterAddDataOptions {
    const seconds = Number(entry.modifiedNs / NS_PER_SECOND);
    if (seconds < 0 || seconds > LAST_SECOND) this.oddTimes++;
    return {
      unixMode: FILE_TYPES[entry.type] | permissionsOf(entry),
      lastModDate: new Date(1000 * seconds),
      // Otherwise the library marks a name as UTF-8 where that makes a difference.
      useUnicodeFileNames: isUtf8(pathBytes(entry.path)) ? undefined : false,
    };
  }
}
