import { availableParallelism } from 'node:os';
import { version } from '../../../package.json';
import { FORMAT_VERSION } from '../archive/header.js';
import { addon } from '../base/addon.js';
import { messageOf } from '../base/errors.js';
import { GpuThread } from '../pipeline/gpu/gpu-thread.js';

export const VERSION: string = version;

export interface Diagnosis {
  version: string;
  formatVersion: number;
  node: string;
  platform: string;
  threads: number;
  instructionSet: string;
  /** The GPU's name, or why none is used. */
  gpu: { name: string | null; reason: string | null };
}

async function diagnoseGpu(): Promise<Diagnosis['gpu']> {
  try {
    const thread = await GpuThread.open();
    await thread.close();
    return { name: thread.cardName, reason: null };
  } catch (error) {
    return { name: null, reason: messageOf(error) };
  }
}

/** What Coldframe will run on, on this machine. */
export async function doctor(): Promise<Diagnosis> {
  return {
    version,
    formatVersion: FORMAT_VERSION,
    node: process.versions.node,
    platform: `${process.platform} ${process.arch}`,
    threads: availableParallelism(),
    instructionSet: addon().activeInstructionSet(),
    gpu: await diagnoseGpu(),
  };
}
