import * as fs from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it, onTestFinished, vi } from 'vitest';
import { addonPath } from '../../../../src/engine/base/addon.js';
import { doctor, extract, pack, verify, type PackOptions } from '../../../../src/engine/index.js';
import { GpuThread } from '../../../../src/engine/pipeline/gpu/gpu-thread.js';
import { edfFile } from '../../../../src/engine/samples/edf-file.js';
import { coldframe } from '../../../support/cli.js';
import { canEmulateGpu, useEmulatedGpu } from '../../../support/emulated-gpu.js';
import { flipByte, noise, scratchFolder, snapshot, writeTree } from '../../../support/files.js';

const CARD = 'Emulated GPU';

/** Three files in modes of their own, so that each is a frame. */
function lab() {
  vi.stubEnv('SOURCE_DATE_EPOCH', '1700000000');
  const root = scratchFolder();
  const samples = (seed: number) => noise(3000 + seed, seed).map((byte) => byte & 0x0f);
  const source = writeTree(join(root, 'lab'), { a: samples(1), b: samples(2), c: samples(3) });
  const archive = join(root, 'lab.cfa');
  const modeByPath = { 'lab/a': 'residual', 'lab/b': 'high-first' } as const;
  const packOn = async (device: PackOptions['device']) => {
    const report = await pack([source], archive, { mode: 'gpx', modeByPath, device, force: true });
    return { report, bytes: fs.readFileSync(archive) };
  };
  return { root, source, archive, packOn };
}

describe.runIf(canEmulateGpu)('on an emulated GPU', () => {
  const gpu = useEmulatedGpu();

  /** Plans a fault for the first such call after the self-test. */
  async function failInMidJob(call: string) {
    gpu().planFault('', 0);
    await doctor();
    gpu().planFault(call, gpu().callCount(call));
  }

  it('names the card', async () => {
    expect((await doctor()).gpu).toEqual({ name: CARD, reason: null });
  });

  it('writes the archive that the CPU writes, and restores it', async () => {
    const { root, source, archive, packOn } = lab();
    const onCpu = await packOn('cpu');
    expect(gpu().callCount('any')).toBe(0);
    const onGpu = await packOn('cuda');
    expect(onGpu.report.device).toBe(CARD);
    expect(onGpu.bytes.equals(onCpu.bytes)).toBe(true);
    expect(await verify(archive, { device: 'cuda' })).toMatchObject({ ok: true, device: CARD });
    expect((await extract(archive, join(root, 'out'))).device).toBe(CARD);
    expect(snapshot(join(root, 'out/lab'))).toEqual(snapshot(source));
  });

  it('does the same for a recording with annotations', async () => {
    vi.stubEnv('SOURCE_DATE_EPOCH', '1700000000');
    const values = Array.from(noise(4000, 1), (byte, at) => (at % 900) + (byte & 7));
    const range: [number, number] = [0, 1000];
    const signal = { label: 'Cz', unit: 'uV', physical: range, digital: range, values };
    const signals = [{ ...signal, samplesPerRecord: 1000 }];
    const root = writeTree(scratchFolder(), {
      'a.edf': edfFile({ signals, recordSeconds: 1, onsets: [0, 1, 2, 3], bits: 16 }),
    });
    const archive = join(root, 'a.cfa');
    await pack([join(root, 'a.edf')], archive, { mode: 'waveform', device: 'cpu' });
    const onCpu = fs.readFileSync(archive);
    const report = await pack([join(root, 'a.edf')], archive, {
      mode: 'waveform',
      device: 'cuda',
      force: true,
    });
    expect(report).toMatchObject({ device: CARD, entries: [{ mode: 'waveform' }] });
    expect(fs.readFileSync(archive).equals(onCpu)).toBe(true);
    expect(await verify(archive, { device: 'cuda' })).toMatchObject({ ok: true, device: CARD });
  });

  it('leaves a small job on the CPU', async () => {
    vi.stubEnv('COLDFRAME_GPU_MIN_BYTES', undefined);
    expect((await lab().packOn('auto')).report.device).toBe('CPU');
    expect(gpu().callCount('any')).toBe(0);
  });

  it.each([
    ['cudaGetDeviceCount', 'at once', 'no NVIDIA driver was found'],
    ['silent damage', 'at once', 'failed the self-test'],
    ['cudaMallocAsync', 'in mid-job', 'out of memory'],
    ['cudaStreamSynchronize', 'in mid-job', 'unspecified launch failure'],
    ['silent damage', 'in mid-job', "failed the CPU's check"],
  ])(
    'packs on the CPU after a fault in %s %s, unless told to use the GPU',
    async (call, when, reason) => {
      const plan = async () => (when === 'at once' ? gpu().planFault(call, 0) : failInMidJob(call));
      const { root, archive, packOn } = lab();
      await plan();
      await expect(packOn('cuda')).rejects.toThrow(new RegExp(`^Cannot use the GPU: .*${reason}`));
      expect(fs.existsSync(archive)).toBe(false);

      await plan();
      const { report, bytes } = await packOn('auto');
      expect(report.device).toMatch(new RegExp(`CPU: .*${reason}`));
      expect(report.entries.flatMap(({ warnings }) => warnings)).toEqual([]);
      expect(bytes.equals((await packOn('cpu')).bytes)).toBe(true);
      expect(fs.readdirSync(root).sort()).toEqual(['lab', 'lab.cfa']);
    },
  );

  it.each([
    ['cudaLaunchKernelEx', 'unspecified launch failure'],
    ['silent damage', 'did not match its SHA-256'],
  ])('recovers on the CPU after a fault in %s, and reports no damage', async (call, reason) => {
    const { root, source, archive, packOn } = lab();
    await packOn('cpu');
    await failInMidJob(call);
    await expect(verify(archive, { device: 'cuda' })).rejects.toMatchObject({ kind: 'failed' });

    await failInMidJob(call);
    const report = await extract(archive, join(root, 'out'));
    expect(report.device).toContain(reason);
    expect(report.failed).toEqual([]);
    expect(snapshot(join(root, 'out/lab'))).toEqual(snapshot(source));
  });

  it('reports real damage as the CPU does', async () => {
    const { archive, packOn } = lab();
    const { bytes } = await packOn('cpu');
    flipByte(archive, bytes.indexOf('gpx') + 200);
    const { damagedFiles } = await verify(archive, { device: 'cpu' });
    expect(damagedFiles).toHaveLength(1);
    expect(await verify(archive, { device: 'cuda' })).toMatchObject({ damagedFiles, device: CARD });
  });
});

it('gives up a GPU that refuses whole frames', async () => {
  const { archive, packOn } = lab();
  await packOn('cpu');
  const refusing = { cardName: CARD, run: async () => 'refused', close: async () => undefined };
  const open = vi.spyOn(GpuThread, 'open').mockResolvedValue(refusing as never);
  onTestFinished(() => {
    open.mockRestore();
    vi.unstubAllEnvs();
  });
  vi.stubEnv('COLDFRAME_GPU_MIN_BYTES', '0');
  const reason = 'the GPU refused a frame that the CPU decodes';
  await expect(verify(archive, { device: 'cuda' })).rejects.toThrow(reason);
  expect(await verify(archive)).toMatchObject({ ok: true, device: `CPU: ${reason}` });
});

describe('without a GPU', () => {
  const hidden = { ...process.env, CUDA_VISIBLE_DEVICES: '' };

  it.each([
    [{ ...hidden, COLDFRAME_CUDA_ADDON: 'absent' }, /this build has no CUDA addon/],
    [hidden, /no NVIDIA (driver|GPU) was found|this build has no CUDA addon/],
  ])('says why, and --device cuda fails', (env, reason) => {
    const root = writeTree(scratchFolder(), { file: 'text' });
    expect(coldframe(['doctor'], { env }).out).toMatch(reason);
    const { status, err } = coldframe(['pack', 'file', '-o', 'x.cfa', '--device', 'cuda'], {
      env,
      cwd: root,
    });
    expect(status).toBe(1);
    expect(err).toMatch(reason);
    expect(fs.readdirSync(root)).toEqual(['file']);
  });

  it('has no trace of CUDA in the CPU addon', () => {
    expect(fs.readFileSync(addonPath('coldframe'), 'latin1')).not.toMatch(/libcuda|cudaMalloc/);
  });
});
