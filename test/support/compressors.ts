import { execFileSync, spawnSync } from 'node:child_process';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { gzipFilter } from '../../src/engine/wrappers/deflate/filters.js';
import { ON_WINDOWS, needsProgram } from './platform.js';

export type Compressor = (content: Uint8Array) => Buffer;

export function isInstalled(command: string) {
  return !spawnSync(command, ['--version'], { input: '' }).error;
}

export function tool(command: string, ...args: string[]): Compressor {
  return (input) => {
    needsProgram(command);
    return execFileSync(command, args, { input, maxBuffer: 2 ** 28 });
  };
}

export const gnuGzip = (level = 6) => tool('gzip', '-n', `-${level}`);

/** For fixtures that are made as a file loads, whose tests are skipped on a Windows without gzip. */
export const fixtureGzip: Compressor = ON_WINDOWS && !isInstalled('gzip') ? gzipSync : gnuGzip();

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

/** It reads only files. */
export const zopfli: Compressor = (content) => {
  const folder = mkdtempSync(join(tmpdir(), 'coldframe-'));
  try {
    writeFileSync(join(folder, 'content'), content);
    return tool('zopfli', '--i1', '-c', join(folder, 'content'))(Buffer.alloc(0));
  } finally {
    rmSync(folder, { recursive: true });
  }
};

/** Gzip from a model that no real writer has, so that the engine does not try it. */
export const unknownWriter: Compressor = (content) => {
  const header = gzipSync('').subarray(0, 10);
  const script = [19, 7, 6, 15, 0, 0, 0, 0, 0, 0, 10, 0, 0];
  const recipe = Buffer.of(header.length, ...header, 0, ...script);
  return Buffer.from(gzipFilter.rebuild(content, [], recipe, 2 * content.length + 1000));
};
