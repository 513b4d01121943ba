import { createCipheriv, createHash } from 'node:crypto';
import * as fs from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { onTestFinished, vi } from 'vitest';

/** Node sets a time on Windows only to within two microseconds. */
const TIME_UNIT_NS = process.platform === 'win32' ? 1_000_000_000n : 1000n;

/** A folder that is deleted when the test ends. */
export function scratchFolder() {
  const folder = fs.mkdtempSync(join(tmpdir(), 'coldframe-'));
  // A private folder would make every archive of something in it private.
  fs.chmodSync(folder, 0o755);
  onTestFinished(() => fs.rmSync(folder, { recursive: true, force: true }));
  return folder;
}

/** Keeps the clock out of the archives that this test makes. */
export function reproducible() {
  vi.stubEnv('SOURCE_DATE_EPOCH', '1');
  onTestFinished(() => void vi.unstubAllEnvs());
}

/** Seeded bytes that no codec can shrink. */
export function noise(length: number, seed = 0) {
  const key = createHash('sha256').update(String(seed)).digest();
  return createCipheriv('aes-256-ctr', key, Buffer.alloc(16)).update(Buffer.alloc(length));
}

export function writeTree(root: string, files: Record<string, Uint8Array | string>) {
  fs.mkdirSync(root, { recursive: true });
  for (const [path, content] of Object.entries(files)) {
    fs.mkdirSync(dirname(join(root, path)), { recursive: true });
    fs.writeFileSync(join(root, path), content);
  }
  return root;
}

/** All that an archive should keep of a folder, by path. Names are bytes, read as Latin-1. */
export function snapshot(root: string, { attributes = true } = {}) {
  const found: Record<string, string> = {};
  const visit = (path: string) => {
    const location = Buffer.concat([Buffer.from(root), Buffer.from(path, 'latin1')]);
    const stats = fs.lstatSync(location, { bigint: true });
    const content = stats.isFile()
      ? createHash('sha256').update(fs.readFileSync(location)).digest('hex')
      : stats.isSymbolicLink()
        ? `-> ${fs.readlinkSync(location, 'latin1')}`
        : 'folder';
    found[path] = attributes
      ? `${content} ${stats.mode.toString(8)} ${stats.mtimeNs / TIME_UNIT_NS}`
      : content;
    if (!stats.isDirectory()) return;
    for (const name of fs.readdirSync(location, 'latin1')) visit(`${path}/${name}`);
  };
  visit('');
  return found;
}

export function overwrite(path: string, offset: number, bytes: Uint8Array) {
  const descriptor = fs.openSync(path, 'r+');
  fs.writeSync(descriptor, bytes, 0, bytes.length, offset);
  fs.closeSync(descriptor);
}

export function flipByte(path: string, offset: number) {
  overwrite(path, offset, Buffer.of(fs.readFileSync(path)[offset]! ^ 0x10));
}
