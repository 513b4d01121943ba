import { promisify } from 'node:util';
import { constants, crc32, deflateRaw, deflateRawSync } from 'node:zlib';

const HEADER = Uint8Array.of(0x1f, 0x8b, 8, 0, 0, 0, 0, 0, 0, 0xff);
const EMPTY_LAST_BLOCK = Uint8Array.of(3, 0);
/** Higher levels gain little on samples, and take many times as long on sequence. */
const LEVEL = 3;
/** Keeps Node's four background threads busy. */
const CHUNKS_AT_ONCE = 6;
/** A shorter chunk is not worth the way to another thread. */
const SHORT_BYTES = 32 * 1024;
const TRIAL_BYTES = 8 * 1024;

const deflate = promisify(deflateRaw);

/** Blocks that end on a byte, so that those of the next chunk can follow. */
async function blocksOf(chunk: Uint8Array): Promise<Uint8Array> {
  const options = { level: LEVEL, finishFlush: constants.Z_SYNC_FLUSH };
  if (chunk.length < SHORT_BYTES) return deflateRawSync(chunk, options);
  const shrinks = [0, chunk.length >> 1].some(
    (at) => deflateRawSync(chunk.subarray(at, at + TRIAL_BYTES), options).length < TRIAL_BYTES,
  );
  return deflate(chunk, { ...options, level: shrinks ? LEVEL : 0, chunkSize: chunk.length });
}

/** A `CompressionStream` for gzip that deflates its chunks side by side, and stores those that would not shrink. */
export class ParallelGzip extends TransformStream<Uint8Array, Uint8Array> {
  constructor(format: string) {
    if (format !== 'gzip') throw new TypeError(`${format} is not gzip`);
    const pending: Promise<Uint8Array>[] = [];
    let [checksum, length] = [0, 0];
    super({
      start: (output) => output.enqueue(HEADER),
      async transform(chunk, output) {
        if (chunk.length === 0) return;
        const blocks = blocksOf(chunk);
        // Rejections are handled when the result is awaited, in order.
        blocks.catch(() => undefined);
        checksum = crc32(chunk, checksum);
        length += chunk.length;
        const oldest = pending.push(blocks) > CHUNKS_AT_ONCE && pending.shift();
        if (oldest) output.enqueue(await oldest);
      },
      async flush(output) {
        const trailer = Buffer.alloc(8);
        trailer.writeUInt32LE(checksum, 0);
        trailer.writeUInt32LE(length % 2 ** 32, 4);
        output.enqueue(Buffer.concat([...(await Promise.all(pending)), EMPTY_LAST_BLOCK, trailer]));
      },
    });
  }
}
