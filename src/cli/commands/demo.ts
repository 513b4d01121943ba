import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { counted } from '../../engine/base/wording.js';
import { extract, pack, verify, writeSampleLab, type JobOptions } from '../../engine/index.js';
import { Exit, type CliCommand, type Outcome } from '../command.js';
import { packOutcome } from './pack.js';

/** Packs and restores a synthetic lab folder, in a temporary place. */
async function demo(options: JobOptions): Promise<Outcome> {
  const folder = await mkdtemp(join(tmpdir(), 'coldframe-demo-'));
  try {
    const [lab, archive, out] = [join(folder, 'lab'), join(folder, 'lab.cfa'), join(folder, 'out')];
    await writeSampleLab(lab);
    const packed = { ...(await pack([lab], archive, options)), archive: 'Synthetic sample lab' };
    await extract(archive, out, { ...options, skipFlush: true });
    const { ok, differences } = await verify(archive, { ...options, against: [join(out, 'lab')] });
    const { table, summary = [], problems } = packOutcome(packed);
    const restored = `${counted(differences?.identical ?? 0, 'file')} of ${packed.files} came back on disk identical.`;
    return {
      json: { ...packed, restored: ok },
      table,
      summary: [...summary, restored],
      problems,
      exit: ok ? Exit.done : Exit.damage,
    };
  } finally {
    await rm(folder, { recursive: true, force: true });
  }
}

export const demoCommand: CliCommand<[], JobOptions> = {
  usage: 'demo',
  description: 'pack and restore a small synthetic lab folder',
  flags: {},
  run: (_, flags) => demo(flags),
};
