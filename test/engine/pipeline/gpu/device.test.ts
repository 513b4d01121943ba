import { ChildProcess } from 'node:child_process';
import * as fs from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it, onTestFinished, vi } from 'vitest';
import { builtFile } from '../../../../src/engine/base/addon.js';
import { gpxOnGpu } from '../../../../src/engine/codecs/gpx/gpu.js';
import {
  add,
  doctor,
  extract,
  pack,
  verify,
  type PackOptions,
} from '../../../../src/engine/index.js';
import { Card } from '../../../../src/engine/pipeline/gpu/card.js';
import { coldframe } from '../../../support/cli.js';
import { CARD, canEmulateGpu, planFault, useEmulatedGpu } from '../../../support/emulated-gpu.js';
import { flipByte, noise, scratchFolder, snapshot, writeTree } from '../../../support/files.js';
import { randomBases } from '../../../support/genomes.js';
import { waitForCards } from '../../../support/gpu-jobs.js';

const samples = (seed: number) => noise(3000 + 2 * seed, seed).map((byte) => byte & 0x0f);
const LAB_BYTES = 9012;
const MIB = 2 ** 20;

/** Three files in modes of their own, so that each is a frame. */
function lab() {
  const root = scratchFolder();
  const source = writeTree(join(root, 'lab'), { a: samples(1), b: samples(2), c: samples(3) });
  const archive = join(root, 'lab.cfa');
  const modeByPath = { 'lab/a': 'residual', 'lab/b': 'high-first' } as const;
  const packOn = async (device: PackOptions['device'], options: PackOptions = {}) => {
    const choices = { mode: 'gpx', modeByPath, device, force: true, ...options } as const;
    const report = await pack([source], archive, choices);
    return { report, bytes: fs.readFileSync(archive) };
  };
  return { root, source, archive, packOn };
}

/** The processes of cards that this process has started, and that still run. */
function cardProcesses() {
  const children = fs.readFileSync(`/proc/self/task/${process.pid}/children`, 'utf8').split(' ');
  return children.filter((id) => {
    const file = `/proc/${id}/cmdline`;
    return id && fs.existsSync(file) && fs.readFileSync(file, 'utf8').includes('emulated-gpu');
  });
}

describe.runIf(canEmulateGpu)('on an emulated GPU', { timeout: 300_000 }, () => {
  useEmulatedGpu();

  it('writes the archive that the CPU writes, restores it, and says who did what', async () => {
    const { root, source, archive, packOn } = lab();
    const onCpu = await packOn('cpu');
    expect(onCpu.report.devices).toMatchObject([{ name: 'CPU', bytes: LAB_BYTES }]);
    const onGpu = await packOn('cuda');
    expect(onGpu.bytes.equals(onCpu.bytes)).toBe(true);
    const devices = [
      { name: 'CPU', bytes: 0 },
      { name: CARD, bytes: LAB_BYTES, failure: null },
    ];
    expect(onGpu.report).toMatchObject({ device: CARD, devices });
    expect(onGpu.report.devices[1]?.busyMs).toBeGreaterThan(0);

    waitForCards(true);
    const restored = await extract(archive, join(root, 'out'));
    expect(restored).toMatchObject({ device: `CPU, ${CARD}`, devices });
    expect(snapshot(join(root, 'out/lab'))).toEqual(snapshot(source));
    const more = writeTree(join(root, 'more'), { d: samples(4) });
    expect((await add(archive, [more], { mode: 'gpx' })).devices[1]?.bytes).toBe(3008);
  });

  it('uses every card, and goes on with the others when one fails', async () => {
    vi.stubEnv('EMULATED_CARDS', '3');
    vi.stubEnv('EMULATED_FAULTY_CARD', '1');
    planFault('crash');
    waitForCards(true);
    const { packOn } = lab();
    const { report, bytes } = await packOn('auto', { threads: 2, memory: 4096 * MIB });
    const [, ...cards] = report.devices;
    expect(cards.map(({ name, bytes: done, failure }) => [name, done > 0, failure])).toEqual([
      [`${CARD} (card 0)`, true, null],
      [`${CARD} (card 1)`, false, "the GPU's process crashed (SIGSEGV)"],
      [`${CARD} (card 2)`, true, null],
    ]);
    expect(bytes.equals((await packOn('cpu')).bytes)).toBe(true);
  });

  it('starts no more cards than the memory budget has room for', async () => {
    vi.stubEnv('EMULATED_CARDS', '8');
    const { report } = await lab().packOn('cuda', { threads: 2, memory: 2400 * MIB });
    expect(report.devices).toHaveLength(1 + 2);
  });

  it('ends the cards before genomes take the memory budget', async () => {
    waitForCards(true);
    const { source, packOn } = lab();
    writeTree(source, { 'g.fa': `>g\n${randomBases(5000)}\n` });
    const reserve = vi.spyOn(Card.prototype, 'reserve');
    onTestFinished(() => reserve.mockRestore());
    const hadCard: Record<string, unknown> = {};
    await packOn('auto', {
      modeByPath: { 'lab/g.fa': 'grammar' },
      threads: 2,
      memory: 2048 * MIB,
      onFile: ({ path }) => (hadCard[path] = (reserve.mock.contexts[0] as Card).isUsable),
    });
    expect(hadCard).toMatchObject({ 'lab/a': true, 'lab/g.fa': false });
  });

  it('starts a card only for a large job, and never waits for it to start', async () => {
    const close = vi.spyOn(Card.prototype, 'close');
    onTestFinished(() => close.mockRestore());
    planFault('hang', 'at start');
    expect((await lab().packOn('auto')).report.device).toBe('CPU');
    expect(close).toHaveBeenCalledOnce();
    await expect.poll(cardProcesses).toEqual([]);

    await lab().packOn('auto', { memory: 300 * MIB });
    // The threads need all of this.
    await lab().packOn('auto', { memory: 2048 * MIB, threads: 32 });
    await lab().packOn('auto', { mode: 'zstd', modeByPath: {} });
    vi.stubEnv('COLDFRAME_GPU_MIN_BYTES', undefined);
    await lab().packOn('auto');
    expect(close).toHaveBeenCalledOnce();
  });

  it.each([
    ['silent damage', 'at start', 'failed the self-test'],
    ['hang', 'at start', 'gave no answer in 0.4 s'],
    ['cudaMallocAsync', 'at work', 'out of memory'],
    ['silent damage', 'at work', "failed the CPU's check"],
  ] as const)(
    'packs on the CPU after %s %s, unless told to use the GPU',
    async (fault, when, reason) => {
      planFault(fault, when);
      if (fault === 'hang') vi.stubEnv('COLDFRAME_GPU_DEADLINE_MS', '100');
      const { root, archive, packOn } = lab();
      await expect(packOn('cuda')).rejects.toThrow(new RegExp(`^Cannot use the GPU: .*${reason}`));
      expect(fs.existsSync(archive)).toBe(false);

      waitForCards(true);
      const { report, bytes } = await packOn('auto');
      // A card that hangs before the driver has answered is not known to exist.
      if (fault !== 'hang') expect(report.device).toMatch(new RegExp(`^CPU.*: .*${reason}`));
      expect(report.entries.flatMap(({ warnings }) => warnings)).toEqual([]);
      expect(bytes.equals((await packOn('cpu')).bytes)).toBe(true);
      expect(fs.readdirSync(root).sort()).toEqual(['lab', 'lab.cfa']);
    },
  );

  it('takes its blocks back from a card that hangs, long before the deadline', async () => {
    planFault('hang');
    vi.stubEnv('COLDFRAME_GPU_DEADLINE_MS', '3600000');
    waitForCards(false);
    const run = vi.spyOn(Card.prototype, 'run');
    onTestFinished(() => run.mockRestore());
    const { packOn } = lab();
    const { report, bytes } = await packOn('auto');
    expect(run).toHaveBeenCalled();
    expect(report.devices.map((device) => device.bytes)).toEqual([LAB_BYTES, 0]);
    expect(bytes.equals((await packOn('cpu')).bytes)).toBe(true);
    await expect.poll(cardProcesses).toEqual([]);
  });

  it.each([
    ['is cancelled', { kind: 'cancelled' }],
    ['reaches the deadline', { kind: 'failed', message: expect.stringContaining('no answer') }],
  ])('ends a job that needs a hung card when it %s', async (when, error) => {
    planFault('hang');
    const controller = new AbortController();
    const { run } = Card.prototype;
    const spy = vi.spyOn(Card.prototype, 'run').mockImplementation(function (this: Card, slots) {
      const answer = run.call(this, slots);
      if (when === 'is cancelled') controller.abort();
      else vi.advanceTimersByTime(40_000);
      return answer;
    });
    vi.useFakeTimers({ toFake: ['setInterval', 'clearInterval'] });
    onTestFinished(() => void (spy.mockRestore(), vi.useRealTimers()));
    const packing = lab().packOn('cuda', { signal: controller.signal });
    await expect(packing).rejects.toMatchObject(error);
    await expect.poll(cardProcesses).toEqual([]);
  });

  it.each([
    ['crash', 'crashed'],
    ['silent damage', 'did not match its SHA-256'],
  ])('recovers on the CPU after %s, and reports no damage', async (fault, reason) => {
    const { root, source, archive, packOn } = lab();
    await packOn('cpu');
    planFault(fault);
    const onDamage = vi.fn(async () => {});
    const onCardOnly = verify(archive, { device: 'cuda', onDamage });
    await expect(onCardOnly).rejects.toMatchObject({ kind: 'failed' });

    waitForCards(true);
    const report = await extract(archive, join(root, 'out'), { onDamage });
    expect(onDamage).not.toHaveBeenCalled();
    expect(report.device).toContain(reason);
    expect(report.failed).toEqual([]);
    expect(snapshot(join(root, 'out/lab'))).toEqual(snapshot(source));
  });

  it('gives up a GPU that refuses whole frames', async () => {
    const { archive, packOn } = lab();
    await packOn('cpu');
    const finish = vi.spyOn(gpxOnGpu, 'finishDecoding').mockImplementation(() => {
      throw new Error('a stream is damaged');
    });
    onTestFinished(() => finish.mockRestore());
    waitForCards(true);
    const device = 'CPU: the GPU refused a frame that the CPU decodes';
    expect(await verify(archive)).toMatchObject({ ok: true, device });
  });

  it('reports no damage when a GPU refuses one frame and spoils the others', async () => {
    const { archive, packOn } = lab();
    await packOn('cpu');
    planFault('silent damage');
    const finish = vi.spyOn(gpxOnGpu, 'finishDecoding').mockImplementationOnce(() => {
      throw new Error('a stream is damaged');
    });
    onTestFinished(() => finish.mockRestore());
    waitForCards(true);
    expect(await verify(archive)).toMatchObject({ ok: true, damagedFiles: [] });
    expect(finish).toHaveBeenCalledTimes(3);
  });

  it('reports real damage as the CPU does', async () => {
    const { archive, packOn } = lab();
    const { bytes } = await packOn('cpu');
    flipByte(archive, bytes.indexOf('gpx') + 200);
    const { damagedFiles } = await verify(archive, { device: 'cpu' });
    expect(damagedFiles).toHaveLength(1);
    expect(await verify(archive, { device: 'cuda' })).toMatchObject({ damagedFiles });
  });

  it('names the cards, and finds the one whose bytes differ', async () => {
    vi.stubEnv('EMULATED_CARDS', '2');
    vi.stubEnv('EMULATED_FAULTY_CARD', '1');
    vi.stubEnv('COLDFRAME_BENCHMARK_BYTES', '8192');
    planFault('silent damage');
    const { gpu, cards, speeds } = await doctor({ benchmark: true });
    expect(gpu).toEqual({ name: CARD, reason: null });
    expect(cards).toHaveLength(2);
    const ofGpx = speeds.filter(({ mode }) => mode === 'gpx');
    expect(ofGpx.map(({ device, agrees }) => [device, agrees])).toEqual([
      ['CPU', true],
      [`${CARD} (card 0)`, true],
      [`${CARD} (card 1)`, false],
    ]);
    for (const { agrees, encodeBytesPerSecond, recoverBytesPerSecond } of speeds)
      expect([!!encodeBytesPerSecond, !!recoverBytesPerSecond]).toEqual([agrees, agrees]);
  });
});

describe('without a GPU', () => {
  const hidden = { ...process.env, CUDA_VISIBLE_DEVICES: '', COLDFRAME_GPU_MIN_BYTES: '0' };

  it.each([
    [{ ...hidden, COLDFRAME_GPU_PROGRAM: 'absent' }, /this build has no CUDA support/],
    [hidden, /no NVIDIA (driver|GPU) was found|this build has no CUDA support/],
  ])('a default job says nothing, doctor says why, and --device cuda fails', (env, reason) => {
    const cwd = writeTree(scratchFolder(), { file: samples(1) });
    expect(coldframe(['doctor'], { env }).out).toMatch(reason);
    const command = ['pack', 'file', '-o', 'x.cfa', '--mode', 'gpx'];
    const { status, err } = coldframe([...command, '--device', 'cuda'], { env, cwd });
    expect(status).toBe(1);
    expect(err).toMatch(reason);
    expect(fs.readdirSync(cwd)).toEqual(['file']);
    expect(coldframe(command, { env, cwd }).out).toContain('(CPU).');
  });

  it('sends no signal for a process that did not start', async () => {
    // A folder cannot be run.
    vi.stubEnv('COLDFRAME_GPU_PROGRAM', '.');
    const kill = vi.spyOn(ChildProcess.prototype, 'kill').mockReturnValue(true);
    onTestFinished(() => void (kill.mockRestore(), vi.unstubAllEnvs()));
    new Card(0, { counted: () => 0 }).close();
    expect(kill).not.toHaveBeenCalled();
    expect((await doctor()).gpu.reason).toMatch(/did not start|only on Linux/);
  });

  it('has no trace of CUDA in the addon', () => {
    expect(fs.readFileSync(builtFile('coldframe.node'), 'latin1')).not.toMatch(
      /libcuda|cudaMalloc/,
    );
  });
});
