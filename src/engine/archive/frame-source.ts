import { damage } from '../base/errors.js';
import { FrameKind } from '../frames/frame.js';
import { PIN_BYTES, pinAt } from '../frames/pin.js';
import { storeOf, type StoreHandle } from '../store/store.js';
import { ArchiveFile } from './archive-file.js';
import type { Commit } from './commit.js';
import type { Encryption } from './keys/encryption.js';

/** Where the data frames of an archive, or of a set, are read from. */
export interface FrameSource<Handle = unknown> {
  /** The whole frame, decrypted where it needs that. It lies in `buffer` if it fits. */
  bytes(number: number, buffer?: Buffer): Uint8Array;
  /** In the file that holds it. Zero where that is not known. */
  offsetOf(number: number): number;
  /** Plain data from which another thread makes the same source. */
  forWorker(): Handle;
  /** Closes what it has opened itself. */
  close(): void;
}

export interface FileFramesHandle {
  store: StoreHandle;
  offsets: Float64Array;
  pins?: Uint8Array;
  encryption?: Encryption;
}

/** The data frames of one file. */
export class FileFrames implements FrameSource<FileFramesHandle> {
  private constructor(
    private readonly file: ArchiveFile,
    /** Both lie in shared memory. */
    private readonly offsets: Float64Array,
    private readonly pins?: Uint8Array,
  ) {}

  /** The last of the commits says how many frames there are. */
  static ofCommits(file: ArchiveFile, commits: Commit[]): FileFrames {
    const frameCount = commits.at(-1)?.frameCount ?? 0;
    const offsets = new Float64Array(new SharedArrayBuffer(8 * frameCount));
    const pins = file.encryption && new Uint8Array(new SharedArrayBuffer(PIN_BYTES * frameCount));
    for (const commit of new Set(commits)) {
      for (const [number, { offset, pin }] of commit.dataFrames()) {
        offsets[number] = offset;
        if (pin && number < frameCount) pins?.set(pin, PIN_BYTES * number);
      }
    }
    return new FileFrames(file, offsets, pins);
  }

  static ofHandle({ store, offsets, pins, encryption }: FileFramesHandle): FileFrames {
    return new FileFrames(new ArchiveFile(storeOf(store), false, encryption), offsets, pins);
  }

  bytes(number: number, buffer?: Buffer): Uint8Array {
    const offset = this.offsetOf(number);
    if (!offset) throw damage(`frame ${number} is not in the catalog`);
    return this.file.plainFrame(offset, FrameKind.data, pinAt(this.pins, number), buffer);
  }

  offsetOf(number: number): number {
    return this.offsets[number] ?? 0;
  }

  forWorker(): FileFramesHandle {
    const { file, offsets, pins } = this;
    return { store: file.store.forWorker(), offsets, pins, encryption: file.encryption };
  }

  close(): void {
    // The file is its archive's.
  }
}
