// Finds the genomes that are related, so that a cut between parts does not separate them.
import { addTo } from '../../base/collections.js';
import { BLOCK_BYTES } from '../../layout/shape.js';
import { mapInOrder } from '../../runtime/map-in-order.js';
import { defineTask } from '../../runtime/task.js';
import { diskProbe } from '../../store/disk.js';
import { readContent } from '../../wrappers/content-source.js';
import { WRAPPERS, startsAs } from '../../wrappers/registry.js';
import { newContent } from '../../wrappers/wrapper.js';
import type { Job } from '../job.js';

/** A sketch is the least hashes of a genome's 16-mers, on either strand (MinHash). */
const SKETCH_HASHES = 64;
/** Genomes of one species share a quarter of their sketches or more, and strangers none. */
const LEAST_SHARED = 4;
const MER_BASES = 16;
const FILES_PER_TASK = 4;

const BASE_CODES = new Int8Array(256).fill(-1);
for (const [code, letter] of [...'ACGT'].entries())
  for (const form of [letter, letter.toLowerCase()]) BASE_CODES[form.charCodeAt(0)] = code;

/** A bacterium fits, and a larger genome is likely to start as its relatives do. */
function* startOf(location: string): Generator<Uint8Array> {
  const file = diskProbe(location);
  const wrapper = WRAPPERS.find((one) => startsAs(one, file));
  if (!wrapper) return yield file.read(0, BLOCK_BYTES);
  for (const segment of readContent(wrapper, file)) {
    yield newContent(segment);
    if (segment.next.contentOffset >= BLOCK_BYTES) return;
  }
}

function sketchOf(texts: Iterable<Uint8Array>): number[] {
  const least: number[] = [];
  let [forward, reverse, bases, bound] = [0, 0, 0, 2 ** 31 - 1];
  for (const text of texts) {
    for (let at = 0; at < text.length; at++) {
      const code = BASE_CODES[text[at] as number] as number;
      // Line ends, and the numbers and spaces of a flat file, lie within the sequence.
      if (code < 0) continue;
      forward = (forward << 2) | code;
      reverse = (reverse >>> 2) | ((3 - code) << 30);
      const mixed = Math.imul(Math.min(forward, reverse) ^ 0x5bd1e995, 0x9e3779b1);
      const hash = Math.imul(mixed ^ (mixed >>> 15), 0x85ebca6b);
      if (++bases < MER_BASES || hash >= bound || least.includes(hash)) continue;
      least.push(hash);
      least.sort((a, b) => a - b);
      if (least.length > SKETCH_HASHES) bound = least.pop() as number;
    }
  }
  return least;
}

export const sketchGenomesTask = defineTask('sketchGenomes', (locations: string[]) =>
  locations.map((location) => {
    try {
      return sketchOf(startOf(location));
    } catch {
      // Whether the file can be read at all shows when it is packed.
      return [];
    }
  }),
);

/** For each genome, the number of its family. They are numbered as they first appear. */
export async function familiesOf(locations: string[], job: Job): Promise<number[]> {
  const familiesByHash = new Map<number, number[]>();
  const families: number[] = [];
  let count = 0;
  const tasks = Array(Math.ceil(locations.length / FILES_PER_TASK)).keys();
  job.pool.expect(locations.length * BLOCK_BYTES);
  const sketch = (task: number): Promise<number[][]> =>
    job.pool.run(
      sketchGenomesTask,
      locations.slice(task * FILES_PER_TASK, (task + 1) * FILES_PER_TASK),
    );
  for await (const sketches of mapInOrder(tasks, 2 * job.threads, sketch)) {
    for (const hashes of sketches) {
      const shared = new Map<number, number>();
      for (const family of hashes.flatMap((hash) => familiesByHash.get(hash) ?? []))
        shared.set(family, (shared.get(family) ?? 0) + 1);
      const [nearest, hits] = [...shared].sort((a, b) => b[1] - a[1] || a[0] - b[0])[0] ?? [0, 0];
      families.push(hits >= LEAST_SHARED ? nearest : count);
      if (hits >= LEAST_SHARED) continue;
      for (const hash of hashes) addTo(familiesByHash, hash, count);
      count++;
    }
    await job.advance();
  }
  return families;
}
