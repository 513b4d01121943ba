// What both decoders get out of a damaged archive, against what the places of its frames allow.
import * as fs from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { add, framesOf, pack, withArchive, type PackOptions } from '../../src/engine/index.js';
import { Random } from '../../src/engine/samples/random.js';
import { contentsOf } from '../golden/valid.js';
import { noise, scratchFolder, writeTree } from '../support/files.js';
import { appendedTo, deleted, inserted, together, zeroed } from '../support/harm.js';
import { SECTOR, withBadSectors } from '../support/read-faults.js';
import { watchedStorage } from '../support/storage.js';
import { golden, receiver, restored } from './decoders.js';

type Range = [from: number, to: number];
type Decoder = 'engine' | 'receiver';
type Contents = Record<string, string>;

const OPTIONS: PackOptions = { threads: 1, mode: 'store', parity: 0 };
const SYNC_MARK = Buffer.from('c01df7a3', 'hex');
const DATA = 1;

/** Each file has a frame to itself, and nine of them need a journal. */
function noisyFiles(prefix: string, count: number) {
  const entry = (_: unknown, at: number) => [prefix + at, noise(280_000 + 1000 * at, at + count)];
  return Object.fromEntries(Array.from({ length: count }, entry));
}

async function describeArchive(archive: string, contents: Contents) {
  const bytes = fs.readFileSync(archive);
  const frames = new Map<string, Range[]>();
  for (const path of Object.keys(contents).filter((one) => !contents[one]!.startsWith('->'))) {
    const found = await framesOf(archive, path);
    frames.set(
      path,
      found.map(({ offset, frameBytes }) => [offset, offset + frameBytes]),
    );
  }
  const marks: number[] = [];
  for (let at = -1; (at = bytes.indexOf(SYNC_MARK, at + 1)) >= 0;) marks.push(at);
  const isSpared = (path: string, harmed: Range[]) =>
    !frames
      .get(path)
      ?.some(([from, to]) => harmed.some(([start, end]) => start < to && from < end));
  return {
    bytes,
    contents,
    marks,
    /** The files whose frames lie outside all of these ranges. */
    spared: (...harmed: Range[]) =>
      Object.fromEntries(Object.entries(contents).filter(([path]) => isSpared(path, harmed))),
  };
}

/** Two commits, each with journals. */
async function grownArchive(options: PackOptions = {}) {
  const [folder, archive] = [scratchFolder(), join(scratchFolder(), 'a.cfa')];
  const lab = writeTree(join(folder, 'lab'), noisyFiles('a', 13));
  await pack([lab], archive, { ...OPTIONS, ...options });
  const first = fs.readFileSync(archive);
  await add(archive, [writeTree(lab, noisyFiles('sub/b', 9))], { ...OPTIONS, ...options });
  return { first, archive, ...(await describeArchive(archive, contentsOf(folder))) };
}

async function goldenArchive(name: string) {
  const all = JSON.parse(fs.readFileSync(golden('valid/contents.json'), 'utf8'));
  return describeArchive(golden(`valid/${name}.cfa`), all[name]);
}

function saved(bytes: Buffer) {
  const archive = join(scratchFolder(), 'harmed.cfa');
  fs.writeFileSync(archive, bytes);
  return archive;
}

/** The decoder complains, and restores exactly these files. */
async function expectSalvage(decoder: Decoder, archive: string, expected: Contents, story = '') {
  const { around, target, problems } = await restored(decoder, archive);
  expect(fs.existsSync(target) ? contentsOf(target) : {}, story).toEqual(expected);
  expect(problems, story).not.toEqual([]);
  // A test has many of these.
  fs.rmSync(around, { recursive: true });
  fs.rmSync(archive);
}

/** Cuts a copy once within each frame. */
async function expectCutsSurvived(decoder: Decoder) {
  const { bytes, marks, spared } = await grownArchive();
  const random = new Random(1);
  for (const mark of marks) {
    const length = mark + random.below(bytes.readUInt32LE(mark + SYNC_MARK.length + 1));
    const archive = saved(bytes.subarray(0, length));
    await expectSalvage(decoder, archive, spared([length, Infinity]), `cut at ${length}`);
  }
}

describe.each(['engine', 'receiver'] as const)('the %s restores every whole file', (decoder) => {
  it('of a copy that is cut within any frame', () => expectCutsSurvived(decoder));

  it('of a lost page, from the journals and the commit before', async () => {
    const { archive, bytes, marks, spared } = await grownArchive();
    const roots = await withArchive(archive, {}, ({ last }) => last.commit.copies);
    const harms = roots.map((root) => zeroed(marks[marks.indexOf(root) + 1]! + 20, 20));
    await expectSalvage(decoder, saved(together(...harms)(bytes)), spared([roots[0], Infinity]));
  });

  it("of a killed job's working file", async () => {
    const [folder, archive] = [scratchFolder(), join(scratchFolder(), 'a.cfa')];
    const states: Buffer[] = [];
    const storage = watchedStorage((call, tear) => {
      if (call !== 'write') return;
      tear();
      states.push(fs.readFileSync(`${archive}.partial`));
    });
    const lab = writeTree(join(folder, 'lab'), noisyFiles('a', 13));
    await pack([lab], archive, { ...OPTIONS, storage });
    const { bytes, marks, spared } = await describeArchive(archive, contentsOf(folder));
    expect(states.length).toBeGreaterThan(marks.length);
    for (const state of states.filter((_, index) => index % 3 === 0)) {
      const isWritten = (from: number, to?: number) =>
        state.subarray(from, to).equals(bytes.subarray(from, to));
      const torn = marks.find((mark, at) => !isWritten(mark, marks[at + 1])) ?? bytes.length;
      await expectSalvage(decoder, saved(state), spared([torn, Infinity]), `killed at ${torn}`);
    }
  });

  it.each([
    ['format 2', grownArchive],
    ['format 1', () => goldenArchive('waveform')],
  ])('of a copy in %s that has lost and gained bytes', async (_, make) => {
    const { bytes, marks, spared } = await make();
    // With no late frames between them, one wound could take both catalogs.
    const lastData = marks.findLast((mark) => bytes[mark + SYNC_MARK.length] === DATA)!;
    const random = new Random(2);
    for (let round = 0; round < 15; round++) {
      const wounds = Array.from({ length: 1 + random.below(3) }, () => {
        const near = marks[random.below(marks.indexOf(lastData))]! + random.below(200);
        const at = random.below(2) ? near : random.below(lastData);
        return { at, by: [1, -1, 512, -512][random.below(4)]! };
      }).sort((a, b) => b.at - a.at);
      const harms = wounds.map(({ at, by }) =>
        by > 0 ? inserted(at, noise(by)) : deleted(at, -by),
      );
      const expected = spared(...wounds.map(({ at, by }): Range => [at, at - Math.min(by, 0)]));
      const archive = saved(together(...harms)(bytes));
      await expectSalvage(decoder, archive, expected, JSON.stringify(wounds));
    }
  });

  it.each(['commits', 'format-2-commits', 'upgraded', 'journals'])(
    'of %s.cfa without its first byte, or behind other bytes',
    async (name) => {
      const { bytes, contents } = await goldenArchive(name);
      await expectSalvage(decoder, saved(bytes.subarray(1)), contents);
      await expectSalvage(decoder, saved(inserted(0, noise(700))(bytes)), contents);
    },
  );

  it('of a copy that is both shifted and cut', async () => {
    const { bytes, first, spared } = await grownArchive();
    for (const length of [2_000_000, first.length + 1_000_000]) {
      const archive = saved(deleted(400_000, 512)(bytes.subarray(0, length)));
      await expectSalvage(decoder, archive, spared([400_000, 400_512], [length, Infinity]));
    }
  });

  it('of a backup whose header does not name its last commit', async () => {
    const { bytes, first, contents } = await grownArchive({ parity: 5 });
    await expectSalvage(decoder, saved(appendedTo(first)(bytes)), contents);
  });

  it('of such a backup that has lost bytes of its last root', async () => {
    const { bytes, first, contents, marks } = await grownArchive();
    const harm = together(appendedTo(first), deleted(marks.at(-3)! + 20, 30));
    await expectSalvage(decoder, saved(harm(bytes)), contents);
  });

  it('of a cut copy, and none of an archive that is stored inside it', async () => {
    const [folder, archive] = [scratchFolder(), join(scratchFolder(), 'a.cfa')];
    const inner = fs.readFileSync(golden('valid/journals.cfa'));
    const files = { ...noisyFiles('a', 2), 'b.cfa': inner, ...noisyFiles('c', 5) };
    await pack([writeTree(join(folder, 'lab'), files)], archive, OPTIONS);
    const { bytes, spared } = await describeArchive(archive, contentsOf(folder));
    const length = bytes.indexOf(inner) + inner.length;
    expect(length).toBeGreaterThan(inner.length);
    await expectSalvage(decoder, saved(bytes.subarray(0, length)), spared([length, Infinity]));
  });

  it('and none of an inner archive, where only that is left', async () => {
    const [folder, archive] = [scratchFolder(), join(scratchFolder(), 'a.cfa')];
    const inner = fs.readFileSync(golden('valid/commits.cfa'));
    await pack([writeTree(join(folder, 'lab'), { 'b.cfa': inner })], archive, {
      parity: 0,
      mode: 'store',
    });
    const bytes = fs.readFileSync(archive);
    const start = bytes.indexOf(inner);
    const { target, problems } = await restored(
      decoder,
      saved(bytes.fill(0, 0, start).subarray(0, start + inner.length + 9)),
    );
    expect([problems.length > 0, fs.existsSync(target) ? fs.readdirSync(target) : []]).toEqual([
      true,
      [],
    ]);
  });
});

describe('the receiver', () => {
  it('takes an unreadable sector for damage, wherever it lies', async () => {
    const { archive, bytes, contents, marks, spared } = await grownArchive();
    const others = marks.filter((mark) => bytes[mark + SYNC_MARK.length] !== DATA);
    for (const sector of new Set([0, 300, ...others.map((mark) => Math.floor(mark / SECTOR))])) {
      const { target, problems } = await withBadSectors(archive, [sector], () =>
        restored('receiver', archive),
      );
      const expected = spared([sector * SECTOR, (sector + 1) * SECTOR]);
      expect(contentsOf(target), `sector ${sector}`).toEqual(expected);
      const mustTell = sector === 0 || Object.keys(expected).length < Object.keys(contents).length;
      if (mustTell) expect(problems.join()).toContain(`byte ${sector * SECTOR} cannot be read`);
      fs.rmSync(target, { recursive: true });
    }
  });

  it('reads the last finished commit while an `add` is under way', async () => {
    const [folder, archive] = [scratchFolder(), join(scratchFolder(), 'a.cfa')];
    const lab = writeTree(join(folder, 'lab'), { a: 'a' });
    await pack([lab], archive, OPTIONS);
    const { out } = receiver('list', archive);
    const seen: unknown[] = [];
    const storage = watchedStorage((call) => {
      if (call === 'write') seen.push(receiver('list', archive));
    });
    await add(archive, [writeTree(lab, noisyFiles('b', 9))], { ...OPTIONS, storage });
    expect(seen.length).toBeGreaterThan(9);
    for (const listing of seen) expect(listing).toMatchObject({ status: 0, out });
  });
});
