import * as fs from 'node:fs';
import { onDisk } from '../base/path-text.js';

export function statsOf(path: string): fs.BigIntStats | undefined {
  return fs.statSync(onDisk(path), { bigint: true, throwIfNoEntry: false });
}

export function isSameFile(path: string, other: string): boolean {
  const [first, second] = [statsOf(path), statsOf(other)];
  return !!first && first.ino === second?.ino && first.dev === second.dev;
}
