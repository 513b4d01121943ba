import { check, type Cursor } from './cursor.js';
import { sizeOf, type Reader } from './reader.js';

export const GROUP_TREE = 0;
export const CHUNK_TREE = 1;

const MAX_LEVELS = 32;

/**
 * The leaves of a version 1 B-tree, in order. Each is a run of a key and the address that it
 * stands for. A broken node costs only what lies below it.
 */
export function* leavesOf(
  reader: Reader,
  root: number,
  type: number,
  keyBytes: number,
): Generator<Cursor> {
  const headBytes = sizeOf(reader, 8, 2);
  const entryBytes = sizeOf(reader, keyBytes, 1);
  const seen = new Set<number>();

  function readNode(address: number, parentLevel: number): [level: number, entries: Cursor] {
    check(!seen.has(address));
    const head = reader.read(address, headBytes).signature('TREE');
    const [statedType, level, count] = [head.uint(1), head.uint(1), head.uint(2)];
    check(statedType === type && level < parentLevel);
    seen.add(address);
    return [level, reader.read(address + headBytes, count * entryBytes)];
  }

  function* below(address: number, parentLevel: number): Generator<Cursor> {
    const node = reader.attempt(() => readNode(address, parentLevel));
    if (!node) return;
    const [level, entries] = node;
    if (level === 0) yield entries;
    else while (entries.left > 0) yield* below(entries.skip(keyBytes).address(), level);
  }

  yield* below(root, MAX_LEVELS);
}
