import type { Entry, FileEntry } from '../archive/catalog/entry.js';
import type { Bundle, Write } from './bundle.js';
import { TAR_BLOCK_BYTES, paddingAfter, tarHeaders, unkeptPromise } from './tar-headers.js';

const RECORD_BYTES = 20 * TAR_BLOCK_BYTES;
const BUFFER_BYTES = 100 * RECORD_BYTES;

export class TarBundle implements Bundle {
  readonly hasHardLinks = true;
  readonly warnings = [];
  /** It goes out only to make room. So a file's last byte is still here when its hash is known. */
  private readonly buffer = Buffer.allocUnsafeSlow(BUFFER_BYTES);
  private buffered = 0;
  private length = 0;
  /** Where the bytes of the unchecked file end. */
  private fileEnd?: number;

  constructor(private readonly output: Write) {}

  add(entry: Entry): Promise<void> {
    return this.write(tarHeaders(entry));
  }

  async begin(file: FileEntry): Promise<void> {
    await this.add(file);
    this.fileEnd = this.length + file.content.size;
  }

  async write(bytes: Uint8Array): Promise<void> {
    for (let at = 0; at < bytes.length;) {
      if (this.buffered === BUFFER_BYTES) await this.flush();
      const part = bytes.subarray(at, at + BUFFER_BYTES - this.buffered);
      this.buffer.set(part, this.buffered);
      this.buffered += part.length;
      at += part.length;
    }
    this.length += bytes.length;
  }

  end(): Promise<void> {
    this.fileEnd = undefined;
    return this.write(paddingAfter(this.length));
  }

  async finish(): Promise<void> {
    await this.write(Buffer.alloc(2 * TAR_BLOCK_BYTES));
    await this.write(paddingAfter(this.length, RECORD_BYTES));
    await this.flush();
  }

  async abort(): Promise<void> {
    if (this.fileEnd === undefined) await this.write(unkeptPromise());
    else if (this.length === this.fileEnd) this.buffered--;
    await this.flush();
  }

  private async flush(): Promise<void> {
    await this.output(this.buffer.subarray(0, this.buffered));
    this.buffered = 0;
  }
}
