// Truncated, corrupt and lying containers of every kind. COLDFRAME_MUTANTS asks for more of them.
import { basename, dirname } from 'node:path';
import { describe, expect, test } from 'vitest';
import { MALFORMED } from '../../../src/engine/formats/recognise.js';
import * as engine from '../../../src/engine/index.js';
import { Random } from '../../../src/engine/samples/random.js';
import { CONTAINERS, HAS_WRITERS, containerFiles } from '../../support/containers.js';
import { snapshot } from '../../support/files.js';
import { packFiles, restore } from '../../support/gzip-files.js';
import { mutate } from '../../support/mutants.js';

const MUTANTS = Number(process.env.COLDFRAME_MUTANTS ?? 8);
const SMALL = { side: 52, slices: 4, samples: 2100, channels: 10 };
/** Headers and directories lie at the ends of a file. */
const END_BYTES = 700;

function mutant(bytes: Buffer, random: Random) {
  const ends: [number, number][] = [
    [0, END_BYTES],
    [0, 4 * END_BYTES],
    [Math.max(0, bytes.length - END_BYTES), bytes.length],
    [0, bytes.length],
  ];
  const [start, end] = ends[random.below(ends.length)]!;
  const changed = mutate(bytes.subarray(start, end), random);
  // Most keep their length, so that what follows is still found.
  const kept = random.below(4) > 0 ? bytes.subarray(start + changed.length) : bytes.subarray(end);
  return Buffer.concat([bytes.subarray(0, start), changed, kept]);
}

describe.skipIf(!HAS_WRITERS).each(['volume', 'recording'] as const)('mutants of a %s', (kind) => {
  test('come back exactly, and can be looked at', { timeout: 10_000 * MUTANTS }, async () => {
    const sound = containerFiles(CONTAINERS[kind], SMALL);
    const random = new Random(MUTANTS);
    const files: Record<string, Buffer> = {};
    const harmed: string[] = [];
    for (const name of Object.keys(CONTAINERS[kind])) {
      const own = Object.keys(sound).filter((path) => path.startsWith(`${name}/`));
      const header = own.find((path) => /zarray|json|mhd/.test(basename(path)));
      for (let round = 0; round < MUTANTS; round++) {
        const target = header && round % 2 ? header : own[random.below(own.length)]!;
        for (const path of own) files[`${round}/${path}`] = sound[path]!;
        files[`${round}/${target}`] = mutant(sound[target]!, random);
        harmed.push(`lab/${round}/${target}`);
      }
    }

    const { source, archive, report } = await packFiles(files, { parity: 0 });
    expect(report.entries.flatMap(({ warnings }) => warnings).join()).not.toMatch(/FAILED/);
    const unchecked = report.entries.filter(({ note }) => note === MALFORMED);
    expect(unchecked, `a parser did not check: ${unchecked[0]?.path}`).toEqual([]);
    const modelled = report.entries.filter((one) => harmed.includes(one.path) && one.kind === kind);
    expect(modelled.length).toBeGreaterThan(harmed.length / 4);
    const { target } = await restore(archive);
    expect(snapshot(`${target}/lab`)).toEqual(snapshot(source));

    await engine.withArchive(archive, {}, async (open) => {
      for (const path of harmed) {
        const viewer = engine.inspect(open, path, `${dirname(source)}/${path}`);
        expect(await viewer.compare(), path).toMatchObject({ differingBytes: 0 });
        const { view } = viewer.describe();
        if (view?.kind === 'volume') expect(viewer.slice(0).differs, path).not.toContain(1);
      }
    });
  });
});
