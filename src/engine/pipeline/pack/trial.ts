import type { FrameOutput } from '../../codecs/coder.js';
import type { UnsealedFrame } from '../../frames/frame.js';
import { bytesOf, type PlannedFile } from '../plan/planned-file.js';
import { firstBytes } from '../scan/input.js';
import type { PackedFile } from './packed-file.js';
import { Packer, type PackerSetup } from './packer.js';

/** The sample is taken from this many places, in runs, as neighbours help each other. */
const SAMPLE_RUNS = 4;

export function sampleOf(files: PlannedFile[], sampleBytes: number): PlannedFile[] {
  if (bytesOf(files) <= sampleBytes) return files;
  const runs = Math.min(SAMPLE_RUNS, files.length);
  return Array.from({ length: runs }, (_, run) => {
    const bound = (index: number): number => Math.floor((files.length * index) / runs);
    const taken: PlannedFile[] = [];
    let buffer = Math.ceil(sampleBytes / runs);
    for (const file of files.slice(bound(run), bound(run + 1))) {
      if (file.input.size > buffer && taken.length > 0) break;
      taken.push(
        file.input.size > buffer ? { ...file, input: firstBytes(file.input, buffer) } : file,
      );
      buffer -= file.input.size;
    }
    return taken;
  }).flat();
}

/** The trial of a part of a job is given the effort of the whole. */
export type TrialSetup = Pick<PackerSetup, 'job' | 'planner' | 'before' | 'effort'>;

/** Takes frames, and keeps only their count. */
export function countingOutput(firstFrame = 0): FrameOutput & { frameBytes: number } {
  const output = {
    nextFrame: firstFrame,
    frameBytes: 0,
    append(frame: UnsealedFrame): number {
      output.frameBytes += frame.bytes.length;
      frame.release?.();
      return output.nextFrame++;
    },
  };
  return output;
}

/** Codes and checks files as `pack` would, and writes nothing. */
export async function packOnTrial(
  plans: PlannedFile[],
  setup: TrialSetup,
): Promise<{ files: PackedFile[]; frameBytes: number }> {
  const output = countingOutput(setup.before?.info().frames);
  const { files } = await new Packer({ ...setup, output }).pack(plans);
  return { files, frameBytes: output.frameBytes };
}
