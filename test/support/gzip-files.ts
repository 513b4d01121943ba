import { execFileSync, spawnSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { cat, extract, pack, type CatOptions, type PackOptions } from '../../src/engine/index.js';
import { noise, scratchFolder, writeTree } from './files.js';
import { bytesOf, joined, niftiHeader } from './format-files.js';

export type Compressor = (content: Uint8Array) => Buffer;

export function isInstalled(command: string) {
  return !spawnSync(command, ['--version'], { input: '' }).error;
}

export function tool(command: string, ...args: string[]): Compressor {
  return (input) => execFileSync(command, args, { input, maxBuffer: 2 ** 28 });
}

export const gnuGzip = (level = 6) => tool('gzip', '-n', `-${level}`);

/** Python's zlib is the system's. Node's is a fork that chooses other matches. */
function python(expression: string): Compressor {
  const script = `
import struct, sys, zlib
def deflate(data, level, window_bits, *settings):
    stream = zlib.compressobj(level, zlib.DEFLATED, window_bits, *settings)
    return stream.compress(data) + stream.flush()
def bgzf_block(data):
    body = deflate(data, 6, -15) + struct.pack('<II', zlib.crc32(data), len(data))
    return bytes.fromhex('1f8b08040000000000ff060042430200') + struct.pack('<H', len(body) + 17) + body
data = sys.stdin.buffer.read()
sys.stdout.buffer.write(${expression})`;
  return tool('python3', '-c', script);
}

export const zlib = (level: number, memoryLevel = 8, strategy = 0) =>
  python(`deflate(data, ${level}, 31, ${memoryLevel}, ${strategy})`);

export const bgzf = python(
  "b''.join(bgzf_block(data[at:at + 65280]) for at in range(0, len(data), 65280)) + bgzf_block(b'')",
);

/** One record. Strains share their bases, but for one in each few thousand. */
export function genome(length: number, strain = 0) {
  const bases = noise(length).map((byte, at) => {
    const isChanged = strain > 0 && at % (3000 + 7 * strain) === 0;
    return 'ACGT'.charCodeAt((byte + Number(isChanged)) % 4);
  });
  return Buffer.from(
    `>strain${strain}\n${Buffer.from(bases)
      .toString()
      .replace(/.{1,60}/g, '$&\n')}`,
  );
}

/** A smooth, slightly noisy volume with an empty border. */
export function scan(slices = 16) {
  const voxels = Int16Array.from(noise(64 * 64 * slices, 1), (byte, at) =>
    at % 64 < 12 ? 0 : 900 * Math.sin((at % 64) / 9) * Math.cos(at / 700) + (byte % 4),
  );
  return joined(niftiHeader({ sizes: [64, 64, slices] }), bytesOf(voxels));
}

export async function packFiles(files: Record<string, Uint8Array | string>, options?: PackOptions) {
  const folder = scratchFolder();
  const source = writeTree(join(folder, 'lab'), files);
  const archive = join(folder, 'a.cfa');
  const report = await pack([source], archive, options);
  const entry = (name: string) => report.entries.find(({ path }) => path === `lab/${name}`)!;
  return { folder, source, archive, report, entry };
}

/** Extracts an archive, and returns a reader of its files. */
export async function restore(archive: string) {
  const target = scratchFolder();
  const report = await extract(archive, target);
  return { target, report, read: (name: string) => readFileSync(join(target, 'lab', name)) };
}

export async function catOf(archive: string, name: string, options?: CatOptions) {
  const parts: Buffer[] = [];
  await cat(archive, `lab/${name}`, (part) => void parts.push(Buffer.from(part)), options);
  return Buffer.concat(parts);
}
