import { execFileSync } from 'node:child_process';
import * as fs from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { afterEach, describe, expect, it, vi } from 'vitest';
import {
  MODES,
  cat,
  compare,
  extract,
  framesOf,
  list,
  pack,
  verify,
} from '../../../src/engine/index.js';
import { BLOCK_BYTES } from '../../../src/engine/layout/shape.js';
import { pathBytes, pathText } from '../../../src/engine/base/path-text.js';
import { noise, scratchFolder, snapshot, writeTree } from '../../support/files.js';
import { needs } from '../../support/platform.js';

const prose = (lines: number) =>
  Array.from({ length: lines }, (_, line) => `line ${(line * line).toString(36)}\n`).join('');

async function roundTrip(source: string, options = {}) {
  const folder = scratchFolder();
  const archive = join(folder, 'a.cfa');
  const report = await pack([source], archive, options);
  const restored = await extract(archive, join(folder, 'out'));
  expect(restored.failed).toEqual([]);
  return { archive, report, out: join(folder, 'out', 'study') };
}

const study = (files: Parameters<typeof writeTree>[1]) =>
  writeTree(join(scratchFolder(), 'study'), files);

afterEach(() => vi.unstubAllEnvs());

describe('a round trip', () => {
  it('keeps any bytes in any mode', async () => {
    const content = fc.oneof(
      fc.uint8Array({ maxLength: 40 }),
      fc.nat(300_000).map((length) => noise(length, length)),
      fc.nat(30_000).map(prose),
    );
    const files = fc.dictionary(fc.stringMatching(/^([X-Z]\/){0,2}[a-e]{1,3}$/), content, {
      noNullPrototype: true,
    });
    await fc.assert(
      fc.asyncProperty(files, fc.constantFrom(...MODES), async (tree, mode) => {
        const source = study(tree);
        expect(snapshot((await roundTrip(source, { mode })).out)).toEqual(snapshot(source));
      }),
      { numRuns: 12 },
    );
  });

  it('keeps odd names, empty things, links, permissions and times', async () => {
    needs('any names');
    const source = study({
      '-rf': 'a',
      'two\nlines': 'b',
      'é/e\u0301': 'c',
      empty: '',
      'x.asar': 'd',
      ['n'.repeat(255)]: 'e',
      'back\\slash': 'f',
    });
    fs.writeFileSync(Buffer.concat([Buffer.from(`${source}/latin-`), Buffer.of(0xe9, 0xff)]), 'g');
    fs.mkdirSync(join(source, 'void'), 0o700);
    fs.symlinkSync('-rf', join(source, 'link'));
    fs.linkSync(join(source, '-rf'), join(source, 'second name'));
    fs.chmodSync(join(source, 'x.asar'), 0o451);
    fs.utimesSync(join(source, 'empty'), '-86400', '-86400');

    const { out, report } = await roundTrip(source);
    expect(snapshot(out)).toEqual(snapshot(source));
    expect(fs.statSync(join(out, 'second name')).ino).toBe(fs.statSync(join(out, '-rf')).ino);
    expect(report.omitted).toEqual([]);
  });

  it('names any bytes by text that leads back to them', () => {
    fc.assert(
      fc.property(
        fc.array(
          fc.oneof(
            fc.uint8Array({ maxLength: 3 }),
            fc.string({ unit: 'binary' }).map((text) => Buffer.from(text)),
          ),
        ),
        (parts) => {
          const bytes = Buffer.concat(parts);
          expect(pathBytes(pathText(bytes))).toEqual(bytes);
        },
      ),
    );
  });

  it('finds each of several thousand files through its page', async () => {
    const names = Array.from(
      { length: 2500 },
      (_, index) => `${['a', 'a.b', 'a0'][index % 3]}/${index}`,
    );
    const { archive } = await roundTrip(
      study(Object.fromEntries(names.map((name) => [name, name]))),
    );
    const { entries } = await list(archive, { paths: ['study/a/'] });
    expect(entries.map(({ path }) => path).sort()).toEqual(
      [
        'study/a',
        ...names.filter((name) => name.startsWith('a/')).map((name) => `study/${name}`),
      ].sort(),
    );
  });
});

describe('frames', () => {
  it('hold identical files once, small or large', async () => {
    const [large, small] = [noise(BLOCK_BYTES + 5), noise(50_000, 1)];
    const almost = Buffer.from(large).fill(0, 0, 1);
    const source = study({ a: large, b: large, c: small, d: small, e: almost });
    const { report, out } = await roundTrip(source, { parity: 0 });
    expect(snapshot(out)).toEqual(snapshot(source));
    expect(report.archiveBytes).toBeLessThan(2 * large.length + small.length + 5000);
    expect(
      report.entries
        .filter((file) => file.type === 'file' && file.frameBytes === 0)
        .map(({ path }) => path),
    ).toEqual(['study/b', 'study/d']);
  });

  it('are divided among their files by what each one cost', async () => {
    const { archive, report } = await roundTrip(
      study({ dear: noise(100_000), cheap: 'x'.repeat(100_000) }),
    );
    const [, cheap, dear] = report.entries;
    const [frame] = await framesOf(archive, 'study/dear');
    expect(cheap!.frameBytes + dear!.frameBytes).toBe(frame!.frameBytes);
    expect(cheap!.frameBytes).toBeLessThan(2000);
  });

  it('give any range of a file', async () => {
    const bytes = noise(BLOCK_BYTES + 1000);
    const { archive } = await roundTrip(study({ large: bytes }));
    const parts: Buffer[] = [];
    const range = { start: BLOCK_BYTES / 2, end: BLOCK_BYTES / 2 + 999 };
    await cat(archive, 'study/large', (part) => void parts.push(Buffer.from(part)), { range });
    expect(Buffer.concat(parts)).toEqual(bytes.subarray(range.start, range.end));
  });

  it('are the same on any number of threads', async () => {
    vi.stubEnv('SOURCE_DATE_EPOCH', '1700000000');
    const source = study(
      Object.fromEntries(
        [3, 90_000, 5, 70_000, 200_000, 60_000].map((lines) => [lines, prose(lines)]),
      ),
    );
    const digests = new Set<string>();
    for (const threads of [1, 2, 5])
      digests.add((await roundTrip(source, { threads })).report.digest);
    expect(digests.size).toBe(1);
  });

  it('of an archive inside an archive fool no scan', async () => {
    const inner = await roundTrip(study({ inner: 'inner' }));
    const { archive } = await roundTrip(study({ 'inner.cfa': fs.readFileSync(inner.archive) }), {
      mode: 'store',
    });
    const bytes = fs.readFileSync(archive);
    fs.writeFileSync(
      archive,
      bytes
        .subarray(0, bytes.lastIndexOf('\x89CFA', undefined, 'latin1') + inner.report.archiveBytes)
        .fill(0, 0, 160),
    );
    expect((await list(archive)).entries.map(({ path }) => path)).toEqual([
      'study',
      'study/inner.cfa',
    ]);
  });
});

describe('what cannot be packed', () => {
  it('is listed with its reason: links out of the archive, dangling links and pipes', async () => {
    needs('Unix tools');
    const source = study({ kept: 'a', 'skip.tmp': 'b', 'cache/x': 'c' });
    writeTree(join(source, '..'), { outside: 'd' });
    fs.symlinkSync('../outside', join(source, 'out'));
    fs.symlinkSync('nowhere', join(source, 'dangling'));
    fs.symlinkSync('cache/x', join(source, 'to-excluded'));
    fs.symlinkSync('.', join(source, 'loop'));
    execFileSync('mkfifo', [join(source, 'pipe')]);
    const missing = async (options = {}) => {
      const { archive } = await roundTrip(source, { exclude: ['*.tmp', 'cache/'], ...options });
      return Object.fromEntries(
        (await list(archive)).omitted.map(({ path, missing }) => [path.slice(6), missing]),
      );
    };
    const always = { 'skip.tmp': false, cache: false, dangling: true, pipe: true };
    expect(await missing()).toEqual({ ...always, out: true, 'to-excluded': true });
    expect(await missing({ followLinks: true })).toEqual(always);
  });

  it('includes the archive, where it lies in its source', async () => {
    const source = study({ a: 'a' });
    expect((await pack([source], `${source}-beside.cfa`)).warnings).toEqual([]);
    expect((await pack([source], join(source, 'a.cfa'))).warnings).toEqual([
      `The archive lies inside ${source}. Move it before you delete that folder.`,
    ]);
    const report = await pack([source], join(source, 'a.cfa'), { force: true });
    expect(report.omitted).toEqual([
      { path: 'study/a.cfa', reason: 'it is the archive itself', missing: false },
    ]);
    await expect(
      pack([join(source, 'a')], join(source, 'a'), { force: true }),
    ).rejects.toMatchObject({ kind: 'usage' });
    await expect(pack([source], join(source, 'a'), { force: true })).rejects.toMatchObject({
      kind: 'usage',
    });
    expect(fs.readFileSync(join(source, 'a'), 'utf8')).toBe('a');
  });
});

describe('verify --against', () => {
  it('tells changed, missing and new files by their bytes', async () => {
    const source = study({ same: 'a', touched: 'b', changed: 'c', gone: 'd' });
    const { archive } = await roundTrip(source);
    const { mtime } = fs.statSync(join(source, 'changed'));
    writeTree(source, { touched: 'b', changed: 'C', new: 'e' });
    fs.utimesSync(join(source, 'changed'), mtime, mtime);
    fs.rmSync(join(source, 'gone'));
    expect(await verify(archive, { against: [source] })).toMatchObject({
      ok: false,
      differences: {
        identical: 2,
        changed: ['study/changed'],
        missing: ['study/gone'],
        added: ['study/new'],
      },
    });
  });
});

describe('compare', () => {
  it('tries the modes that apply, on a bounded sample', async () => {
    const trials = await compare([study({ a: prose(100_000) })], { sampleBytes: 200_000 });
    expect(trials.map(({ mode }) => mode)).toEqual(
      MODES.filter((mode) => !['waveform', 'volume', 'reads'].includes(mode)),
    );
    const sizes = Object.fromEntries(trials.map(({ mode, frameBytes }) => [mode, frameBytes]));
    expect(sizes.store).toBeGreaterThan(200_000);
    expect(sizes.store).toBeLessThan(200_100);
    expect(sizes.auto).toBeLessThanOrEqual(sizes.zstd!);
  });
});
