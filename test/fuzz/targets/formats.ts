// Every recogniser, with the members, arrays and facts that it finds. Nothing is coded.
import assert from 'node:assert';
import { posix } from 'node:path';
import { Members, listMembers, type Opened } from '../../../src/engine/formats/members/members.js';
import { Unreadable } from '../../../src/engine/formats/reading.js';
import { examine } from '../../../src/engine/formats/recognise.js';
import type { Probe } from '../../../src/engine/layout/byte-source.js';
import { chunksIn } from '../../../src/engine/layout/chunk-table.js';
import { unitBytes, type Region } from '../../../src/engine/layout/shape.js';
import { BrokenWrapping } from '../../../src/engine/wrappers/wrapper.js';
import { sampleFiles } from '../sample-files.js';
import { checkReason, type Parts, type Read, type Target } from '../target.js';

const MOST_MEMBERS = 8;
const MOST_DEPTH = 3;
const isCount = (value: number) => Number.isSafeInteger(value) && value >= 0;

/** The engine remembers headers by their folder, so each run has a new one. */
let runs = 0;

function probesOf(parts: Parts, reads: Read[]) {
  const root = `run ${runs++}`;
  const byPath = new Map(Object.keys(parts).map((name) => [posix.join('/a/b', name), name]));
  const listings = new Map<string, string[]>();
  for (const { dir, base } of [...byPath.keys()].map(posix.parse))
    listings.set(dir, [...(listings.get(dir) ?? []), base]);
  const probe = (path: string): Probe | undefined => {
    const [part, { dir, base }] = [byPath.get(path), posix.parse(path)];
    if (part === undefined) return undefined;
    const nearby = (other: string) => probe(posix.join(dir, other));
    return {
      name: base,
      folder: root + dir,
      size: parts[part]!.length,
      read(offset, length) {
        assert(isCount(offset) && isCount(length), `A read of ${length} bytes at ${offset}.`);
        reads.push([part, offset, Math.min(length, parts[part]!.length - offset)]);
        return parts[part]!.subarray(offset, offset + length);
      },
      siblings: () => listings.get(dir)!,
      sibling: (other) => (other.includes('/') ? undefined : nearby(other)),
      nearby,
    };
  };
  return [...byPath.keys()].map((path) => probe(path)!);
}

function checkRegions(regions: Region[], size: number) {
  let end = 0;
  for (const { offset, length, shape } of regions) {
    assert(isCount(offset) && offset >= end, 'A region overlaps the one before.');
    assert(length > 0 && length % unitBytes(shape) === 0, 'A region is not of whole units.');
    assert((end = offset + length) <= size, 'A region reaches past its file.');
    for (const chunk of shape.kind === 'chunks' ? chunksIn(shape.table) : []) {
      const isInside = [chunk.offset, chunk.length, length - chunk.offset - chunk.length].every(
        isCount,
      );
      assert(isInside && isCount(chunk.index), 'A chunk lies outside its region.');
    }
  }
}

function unlessExplained(action: () => void) {
  try {
    action();
  } catch (error) {
    if (!(error instanceof Unreadable || error instanceof BrokenWrapping)) throw error;
  }
}

function check(opened: Opened, depth: number) {
  const { probe, examined } = opened;
  const { recognition, facts, arrays, members } = examined;
  checkReason(recognition.reason);
  checkRegions(recognition.regions, probe.size);
  unlessExplained(() => facts?.());
  unlessExplained(() => {
    for (const array of arrays?.().slice(0, MOST_MEMBERS) ?? []) {
      const { regions = [], samples = probe, facts: ownFacts } = array.view();
      checkRegions(regions, samples.size);
      ownFacts?.();
    }
  });
  // `listMembers` would hide an error.
  unlessExplained(() => Array.from(members?.() ?? []));
  const inside = new Members(opened, [...listMembers(examined, probe.size)]);
  for (const member of depth < MOST_DEPTH ? inside.list.slice(0, MOST_MEMBERS) : [])
    unlessExplained(() => check(inside.open(member), depth + 1));
}

export const target: Target<null> = {
  seeds: sampleFiles,
  run({ parts }, reads) {
    for (const probe of probesOf(parts, reads)) check({ probe, examined: examine(probe) }, 0);
  },
};
