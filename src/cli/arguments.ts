import { existsSync, readFileSync } from 'node:fs';
import type { KeyOptions } from '../engine/archive/keys/key-options.js';
import { withArchive } from '../engine/archive/open-archive.js';
import { onDisk, pathText, unescapedPath } from '../engine/base/path-text.js';
import { typedPaths } from '../engine/files/select-entries.js';

const REPLACEMENT = '\ufffd';
const RAW_ARGUMENTS = '/proc/self/cmdline';

/** The user's arguments. Node replaces bytes that are not UTF-8, but Linux still has them. */
export function exactArguments(): string[] {
  const decoded = process.argv.slice(2);
  if (!decoded.some((text) => text.includes(REPLACEMENT)) || !existsSync(RAW_ARGUMENTS))
    return decoded;
  const raw = readFileSync(RAW_ARGUMENTS, 'latin1')
    .split('\0')
    .slice(-decoded.length - 1, -1)
    .map((bytes) => Buffer.from(bytes, 'latin1'));
  // Setting the process's title overwrites them.
  const intact = decoded.every((text, index) => raw[index]?.toString() === text);
  return intact ? raw.map(pathText) : decoded;
}

/** A file on disk may be spelled as it is printed, where nothing has that very name. */
export function diskPath(typed: string): string {
  const unescaped = unescapedPath(typed);
  const isMeant =
    unescaped !== typed && !existsSync(onDisk(typed)) && existsSync(onDisk(unescaped));
  return isMeant ? unescaped : typed;
}

/** The same, for paths in an archive. */
export async function archivedPaths(
  archive: string,
  typed: string[],
  { keyring }: KeyOptions,
): Promise<string[]> {
  if (typed.every((path) => !path.includes('\\'))) return typed;
  return withArchive(archive, { keyring }, (open) => typedPaths(open, typed));
}
