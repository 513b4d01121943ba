// What jobs do with containers that are large, broken, deep or changing.
import * as fs from 'node:fs';
import { join } from 'node:path';
import { beforeAll, describe, expect, it, onTestFinished, vi } from 'vitest';
import * as engine from '../../../src/engine/index.js';
import { zlibFilter } from '../../../src/engine/wrappers/deflate/filters.js';
import { coldframe } from '../../support/cli.js';
import { CONTAINERS, HAS_WRITERS, SIZES, containerFiles } from '../../support/containers.js';
import { reproducible, scratchFolder, snapshot, writeTree } from '../../support/files.js';
import { patched } from '../../support/format-files.js';
import { catOf, genome, packFiles, restore } from '../../support/gzip-files.js';

const ONE_THREAD = { threads: 1, parity: 0 };
const RECIPES = {
  chunks: "h5(V, chunks=(2, 36, 36), compression='gzip')",
  zip: CONTAINERS.volume['zip, streamed']!,
  nested: CONTAINERS.volume['tar.gz of a zip of deflated DICOM']!,
  arrays: `
with h5py.File('a.h5', 'w') as file:
    file.create_dataset('scan/ct', data=V, chunks=(2, 36, 36), compression='gzip')
    file['eeg'] = R`,
  sparse: `
with h5py.File('a.h5', 'w') as file:
    for name, rows, chunk in [('fair', 10**6, 100), ('long', 10**11, 10**6), ('fine', 10**8, 2)]:
        file.create_dataset(name, (rows, 8), 'i2', chunks=(chunk, 8))[:100] = 1`,
  misstated: `
sh('cp ../slices/* . && truncate -s -1 1.dcm && zip -m a.zip *.dcm')
whole = open('a.zip', 'rb').read()
at = whole.rindex(b'1.dcm') - 22
stated = int.from_bytes(whole[at:at + 4], 'little') + 1
put('a.zip', whole[:at], stated.to_bytes(4, 'little'), whole[at + 4:])`,
  members: "np.save('eeg', R); np.save('ct', V); put('notes', 'text'); sh('zip -m a.zip *')",
  zfp: `
with h5py.File('a.h5', 'w') as file:
    data = file.create_dataset('data', V.shape, V.dtype, chunks=V.shape, compression=32013, allow_unknown_filter=True)
    data.id.write_direct_chunk((0, 0, 0), b'any')`,
  deep: "np.save('0', V); sh('mv 0.npy 0; for n in 1 2 3 4 5; do tar -cf $n --remove-files $((n - 1)); done')",
  bomb: `
with h5py.File('a.h5', 'w') as file:
    data = file.create_dataset('data', (4096, 1024, 1024), 'i2', chunks=(16, 1024, 1024), compression='gzip')
    zeros = zlib.compress(bytes(2 ** 25), 9)
    for at in range(0, 4096, 16): data.id.write_direct_chunk((at, 0, 0), zeros)`,
  bombs: `
np.save('a', np.zeros((64, 512, 512), 'i2'))
sh('zip -m9 b.zip a.npy && zip -m9 -n none a.zip b.zip')`,
  turns: `
with h5py.File('a.h5', 'w') as file:
    all = [file.create_dataset(str(n), (5000, n), 'i2', chunks=(500, n), compression='gzip') for n in range(2, 16)]
    for at in range(0, 5000, 500):
        for data in all: data[at:at + 500] = np.tile(R, 2)[at:at + 500, :data.shape[1]]; file.flush()`,
  twins:
    "for level in 1, 9: put(f'{level}.mha', mha('LOCAL'), zlib.compress(b'')[:2], zlib.compress(V.tobytes(), level)[2:])",
  zarr: CONTAINERS.volume['Zarr 2, nested gzip']!,
};

async function expectRestored({ archive, source }: { archive: string; source: string }) {
  const { target } = await restore(archive);
  expect(snapshot(join(target, 'lab'))).toEqual(snapshot(source));
}

describe.skipIf(!HAS_WRITERS)('containers', () => {
  let made: Record<string, Buffer>;
  let [H5, ZIP, NESTED]: Buffer[] = [];
  beforeAll(() => {
    made = containerFiles(RECIPES);
    [H5, ZIP, NESTED] = [made['chunks/a.h5']!, made['zip/a.zip']!, made['nested/a.tar.gz']!];
  });
  const spyOnRebuild = () => {
    const spy = vi.spyOn(zlibFilter, 'rebuild');
    onTestFinished(() => spy.mockRestore());
    return spy;
  };

  it('stay as they are with --unwrap off, and Plan forecasts both choices', async () => {
    const files = { 'a.h5': H5!, 'a.zip': ZIP! };
    const on = await packFiles(files, ONE_THREAD);
    const archive = join(on.folder, 'off.cfa');
    const { bytes } = coldframe(['pack', on.source, '-o', archive, '--unwrap', 'off', '--json']);
    const off = JSON.parse(String(bytes)) as engine.PackReport;
    const bytesOf = ({ entries }: engine.PackReport) =>
      entries.reduce((sum, { frameBytes }) => sum + frameBytes, 0);
    expect(bytesOf(on.report)).toBeLessThan(0.75 * bytesOf(off));
    await expectRestored({ archive, source: on.source });

    const forecasts = await engine.timeUnwrapChoices([on.source]);
    expect(forecasts.map(({ choice }) => choice)).toEqual(['on', 'off']);
    expect(forecasts[0]!.archiveBytes / bytesOf(on.report)).toBeCloseTo(1, 0.5);
    expect(forecasts[1]!.archiveBytes / bytesOf(off)).toBeCloseTo(1, 0.5);
  });

  it('keep a broken part as it is, say why, and still gain on its neighbours', async () => {
    const broken = (file: Buffer) => patched(file, Math.floor(0.6 * file.length), 'oops oops');
    for (const [name, file] of Object.entries({ 'a.h5': H5!, 'a.zip': ZIP! })) {
      for (const harmed of [broken(file), file.subarray(0, 0.9 * file.length)]) {
        const packed = await packFiles({ [name]: harmed }, ONE_THREAD);
        await expectRestored(packed);
        // A streamed zip that has lost its directory does not say where its members end.
        if (name === 'a.zip' && harmed.length < file.length) continue;
        const shut = await packFiles({ [name]: harmed }, { ...ONE_THREAD, unwrap: 'off' });
        expect(packed.entry(name).frameBytes).toBeLessThan(0.85 * shut.entry(name).frameBytes);
      }
    }
    const { entry } = await packFiles({ 'a.h5': broken(H5!), 'zfp.h5': made['zfp/a.h5']! });
    expect(entry('a.h5').note).toMatch(/Some of its compressed data stays as it is, because/);
    expect(entry('zfp.h5').note).toMatch(/ZFP/);
  });

  it('keep a chunk as it is, with a warning, if it does not rebuild', async () => {
    const { rebuild } = zlibFilter;
    let first: Buffer | undefined;
    spyOnRebuild().mockImplementation((content, ...rest) => {
      const stored = Buffer.from(rebuild(content, ...rest));
      if ((first ??= Buffer.from(content)).equals(content)) stored[9]! ^= 1;
      return stored;
    });
    const packed = await packFiles({ 'a.h5': H5! }, ONE_THREAD);
    expect(packed.entry('a.h5')).toMatchObject({ mode: 'volume', check: 'identical' });
    expect(packed.entry('a.h5').warnings.join()).toMatch(/rebuilding FAILED the check/);
    await expectRestored(packed);
  });

  it('rebuild only the chunks that a range touches', async () => {
    const { archive } = await packFiles({ 'a.h5': H5! }, ONE_THREAD);
    const spy = spyOnRebuild();
    const range = { start: H5!.length - 10, end: H5!.length };
    expect(await catOf(archive, 'a.h5', { range })).toEqual(H5!.subarray(-10));
    expect(spy).toHaveBeenCalledTimes(1);
  });

  it('leave a bomb, and what lies too deep, as it is', async () => {
    const packed = await packFiles({ 'bomb.h5': made['bomb/a.h5']!, deep: made['deep/5']! });
    expect(packed.entry('bomb.h5').note).toMatch(/too much|256/);
    expect(packed.entry('deep').note).toMatch(/too many containers/);
    await expectRestored(packed);
  });

  it('open no bomb within a bomb, whether they are packed, surveyed or shown', async () => {
    const packed = await packFiles({ 'a.zip': made['bombs/a.zip']! });
    expect(packed.entry('a.zip').kind).toBe('other');
    expect((await engine.survey([packed.source])).entries[0]!.kind).toBe('other');
    await engine.withArchive(packed.archive, {}, (open) => {
      expect(engine.inspect(open, 'lab/a.zip', null).describe().view).toBeNull();
    });
  });

  it('take arrays of many shapes that grew in turn in few frames', async () => {
    const { archive } = await packFiles({ 'a.h5': made['turns/a.h5']! }, ONE_THREAD);
    expect((await engine.info(archive)).frames).toBeLessThan(5);
  });

  it('let channels predict each other, though each lies apart', async () => {
    const related = (count: number) => `
rng = np.random.default_rng(1)
C = (rng.integers(-999, 999, ${count}) + rng.integers(0, 4, (24, ${count}))).astype('i2')`;
    const files = containerFiles({
      short: `${related(4000)}
np.save('bare', C.T.copy())
with h5py.File('apart', 'w') as file:
    for at, one in enumerate(C): file[f'eeg/{at}'] = one`,
      long: `${related(200_000)}\nnp.save('bare', C.T.copy()); np.save('a', C); os.rename('a.npy', 'apart')`,
    });
    const { entry } = await packFiles(files, ONE_THREAD);
    for (const name of ['short', 'long'])
      expect(entry(`${name}/apart`).frameBytes / entry(`${name}/bare.npy`).frameBytes).toBeLessThan(
        1.3,
      );
  });

  it('show no picture of pixels that cannot be decoded', async () => {
    const files = containerFiles({
      lossy: `sh('dcmcjpls ../frames.dcm a.dcm'); scan = bytes.fromhex('ffda0008010100')
put('a.dcm', open('a.dcm', 'rb').read().replace(scan + b'\\0', scan + b'\\2'))`,
    });
    const { archive } = await packFiles(files, ONE_THREAD);
    await engine.withArchive(archive, {}, (open) => {
      expect(engine.inspect(open, 'lab/lossy/a.dcm', null).describe().view).toBeNull();
    });
  });

  it("say so where a Zarr array's metadata is broken", async () => {
    const files = { '.zarray': '{"shape": [1,', '0.0.0': made['zarr/a.zarr/0/0/0']! };
    expect((await packFiles(files)).entry('0.0.0').note).toMatch(/not valid JSON/);
  });

  it('say that a removed file lives on in one that is compressed differently', async () => {
    const twins = { 'a.mha': made['twins/1.mha']!, 'b.mha': made['twins/9.mha']! };
    const { archive } = await packFiles(twins, ONE_THREAD);
    expect((await engine.remove(archive, ['lab/a.mha'])).copiesKept).toEqual(['lab/b.mha']);
  });

  it('can be added and removed', async () => {
    const packed = await packFiles({ 'a.h5': H5!, 'a.zip': ZIP! }, ONE_THREAD);
    const { archive, source } = packed;
    writeTree(source, { 'b.tar.gz': NESTED!, 'copy.zip': ZIP!, 'copy.h5': H5! });
    const added = await engine.add(archive, [source], ONE_THREAD);
    expect(added.unchanged).toEqual(['lab/a.h5', 'lab/a.zip']);
    await engine.remove(archive, ['lab/a.zip', 'lab/a.h5'], ONE_THREAD);
    expect(await engine.verify(archive)).toMatchObject({ ok: true, files: 3 });
    const { read } = await restore(archive);
    expect(['b.tar.gz', 'copy.zip', 'copy.h5'].map(read)).toEqual([NESTED, ZIP, H5]);
  });

  it('lose one chunk file of an array to `remove`, and keep the others', async () => {
    const files = Object.entries(made).filter(([path]) => path.startsWith('zarr/'));
    const packed = await packFiles(Object.fromEntries(files), ONE_THREAD);
    const gone = 'zarr/a.zarr/0/1/0';
    await engine.remove(packed.archive, [`lab/${gone}`], ONE_THREAD);
    const { read } = await restore(packed.archive);
    for (const [path, bytes] of files) if (path !== gone) expect(read(path)).toEqual(bytes);
    expect(() => read(gone)).toThrow('ENOENT');
  });

  it('are taken as they now are if they change after they were looked into', async () => {
    for (const [before, after] of [
      [ZIP!, NESTED!],
      [ZIP!, patched(ZIP!, 5000, 'new')],
      [H5!, patched(H5!, H5!.length - 900, 'new')],
    ]) {
      const folder = scratchFolder();
      const source = writeTree(join(folder, 'lab'), { a: before! });
      let isChanged = false;
      const onProgress = ({ stage }: engine.Progress) => {
        if (stage !== 'packing' || isChanged) return;
        fs.writeFileSync(join(source, 'a'), after!);
        isChanged = true;
      };
      await engine.pack([source], join(folder, 'a.cfa'), { onProgress });
      expect((await catOf(join(folder, 'a.cfa'), 'a')).equals(after!)).toBe(true);
    }
  });

  it.each([
    ['arrays/a.h5', ['eeg', 'scan/ct']],
    ['members/a.zip', ['ct.npy', 'eeg.npy', 'notes']],
  ])('list their parts, and show the one that is chosen: %s', async (name, names) => {
    const { archive, source } = await packFiles({ a: made[name]! }, ONE_THREAD);
    await engine.withArchive(archive, {}, (open) => {
      const described = (part?: string) =>
        engine.inspect(open, 'lab/a', join(source, 'a'), { part }).describe();
      const { parts, view } = described();
      expect(parts.map((part) => part.name.replace(/^\//, '')).sort()).toEqual(names);
      expect(view?.kind).toBe('volume');
      const { id } = parts.find((part) => part.name.includes('eeg'))!;
      expect(described(id)).toMatchObject({ part: id, view: { kind: 'recording' } });
      expect(described('/absent').view).toBeNull();
    });
  });

  it('show no array whose stated size would take hours to draw', async () => {
    const { archive } = await packFiles({ a: made['sparse/a.h5']! }, ONE_THREAD);
    await engine.withArchive(archive, {}, (open) => {
      const described = (name: string) =>
        engine.inspect(open, 'lab/a', null, { part: `/~1${name}` }).overview();
      expect(described('fair').view?.kind).toBe('recording');
      for (const name of ['long', 'fine'])
        expect(described(name)).toMatchObject({
          view: null,
          noView: expect.stringContaining('far beyond'),
        });
    });
  });

  it('show no difference from an original whose member is shorter than it states', async () => {
    const { archive, source } = await packFiles({ a: made['misstated/a.zip']! }, ONE_THREAD);
    await engine.withArchive(archive, {}, (open) => {
      const inspector = engine.inspect(open, 'lab/a', join(source, 'a'));
      const { slices } = inspector.describe().view;
      for (let slice = 0; slice < slices; slice++)
        expect(inspector.slice(slice).differs?.includes(1)).not.toBe(true);
    });
  });

  it('give genomes to the grammar, with their relatives', async () => {
    const folder = writeTree(scratchFolder(), {
      '1.fa': genome(200_000, 1),
      '2.fa': genome(200_000, 2),
    });
    const files = containerFiles({
      tar: `sh('tar -czf a.tar.gz -C ${folder} .')`,
      zip: `sh('zip -j a.zip ${folder}/*')`,
    });
    const packed = await packFiles({ ...files, 'a.fa': genome(200_000) }, ONE_THREAD);
    for (const name of Object.keys(files)) expect(packed.entry(name).mode).toBe('grammar');
    expect(packed.report.archiveBytes).toBeLessThan(1.3 * (200_000 / 4));
    const mixed = containerFiles({
      zip: `put('b', np.random.default_rng(1).bytes(400_000)); sh('zip -j a.zip b ${folder}/1.fa && rm b')`,
    });
    const [[name, { length }]] = Object.entries(mixed) as [[string, Buffer]];
    expect((await packFiles(mixed, ONE_THREAD)).entry(name).frameBytes).toBeLessThan(length + 200);
    await expectRestored(packed);
  });

  it('of more than a block are packed the same on any thread count', async () => {
    reproducible();
    const files = containerFiles(
      {
        chunk: "h5(V, chunks=V.shape, compression='gzip', compression_opts=1)",
        chunks: "h5(V[::-1], chunks=(7, 100, 100), compression='gzip', compression_opts=1)",
        stream: "np.save('a', V.T); sh('zip -1 -m a.zip a.npy')",
      },
      { ...SIZES, side: 256, slices: 70 },
    );
    const packed = await packFiles(files, { threads: 3, parity: 0 });
    for (const [name, { length }] of Object.entries(files))
      expect(packed.entry(name).frameBytes).toBeLessThan(0.7 * length);
    await expectRestored(packed);
    const again = join(packed.folder, 'b.cfa');
    await engine.pack([packed.source], again, ONE_THREAD);
    for (const name of Object.keys(files))
      expect(await engine.framesOf(again, `lab/${name}`)).toEqual(
        await engine.framesOf(packed.archive, `lab/${name}`),
      );
  });
});
