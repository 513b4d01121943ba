import { join } from 'node:path';
import { ColdframeError, extract } from '../../src/engine/index.js';
import { receive, unlockAndReceive } from '../../src/receiver/receive.js';
import type { FrameNode } from '../../src/engine/frames/node.js';
import { decodeStep } from '../../src/receiver/codecs/transforms.js';
import { scratchFolder } from '../support/files.js';

export function receiver(...args: string[]) {
  const [out, problems]: string[][] = [[], []];
  const status = receive(args, {
    log: (line) => out!.push(line),
    error: (line) => problems!.push(line),
  });
  return { status, out: out!, problems: problems! };
}

/** Extracts into a new folder, with a key if the arguments give one. */
export async function received(archive: string, ...args: string[]) {
  const [target, problems] = [join(scratchFolder(), 'out'), [] as string[]];
  const output = { log: () => undefined, error: (line: string) => void problems.push(line) };
  const status = await unlockAndReceive(['extract', archive, '-o', target, ...args], output);
  return { status, target, problems: problems.join('\n') };
}

/** Each restores an archive into a folder, and returns what it had to complain of. */
export const DECODERS = {
  async engine(archive: string, target: string) {
    try {
      const { damage, failed } = await extract(archive, target, { threads: 1 });
      return [
        ...damage.map(({ what }) => what),
        ...failed.map(({ path, reason }) => `Not restored: ${path}: ${reason}`),
      ];
    } catch (error) {
      if (error instanceof ColdframeError) return [error.message];
      throw error;
    }
  },
  async receiver(archive: string, target: string) {
    const { status, problems } = receiver('extract', archive, '-o', target);
    // What an archive says that it lacks is no fault of its reading.
    return status === 0 || status === 3 ? [] : problems;
  },
};

/** The target lies alone in `around`, so that whatever escapes it shows there. */
export async function restored(decoder: keyof typeof DECODERS, archive: string) {
  const around = scratchFolder();
  const target = join(around, 'target');
  return { around, target, problems: await DECODERS[decoder](archive, target) };
}

export const golden = (name: string) => join(import.meta.dirname, '../golden', name);

export function decodedByReceiver({ transform, version, size, body, inputs }: FrameNode): Buffer {
  const step = { body: Buffer.from(body), inputs: inputs.map(decodedByReceiver), size, needs: [] };
  return decodeStep(transform, version, step);
}
