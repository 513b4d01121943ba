import type { Archive } from '../../archive/archive.js';
import type { SavedFrames } from '../../archive/writing/saved-frames.js';
import type { Codec } from '../../codecs/codec.js';
import type { Coder, EarlierFrames, FrameOutput, Piece } from '../../codecs/coder.js';
import type { Job } from '../job.js';
import { BlockCoder } from './block-coder.js';
import { plainFrame } from './check-block.js';
import type { Effort } from './effort.js';
import { SplitCoder } from './split-coder.js';

function earlierFrames({ catalog, frames }: Archive): EarlierFrames {
  return {
    framesIn(mode) {
      const found = new Set<number>();
      for (const { content } of catalog.entries()) {
        if (content?.mode === mode) for (const [frame] of content.extents) found.add(frame);
      }
      return found;
    },
    parse: (frame) => frames.parse(frame),
    decode: (frame) => frames.decodeInto(frame),
  };
}

export interface CoderSetup {
  job: Job;
  output: FrameOutput;
  /** The archive as it was before this commit. */
  before?: Archive;
  saved?: SavedFrames;
  /** Asked for each block, as a coder may serve several batches. */
  effort?: () => Effort;
}

/** The codec's own coder or, without one, that of independent blocks. */
export async function openCoder(
  codec: Codec | undefined,
  { job, output, before, saved, effort }: CoderSetup,
): Promise<Coder> {
  if (!codec?.openCoder) return new BlockCoder(job, output, saved, effort);
  const earlier = before && earlierFrames(before);
  const own = await codec.openCoder({
    runtime: job,
    memory: job.options.memory ?? job.options.grammarMemory,
    output,
    earlier,
    plainFrame,
  });
  const isOwn = ({ shape, mode }: Piece): boolean =>
    shape.kind === codec.specialty || Object.hasOwn(codec.modes, mode);
  return new SplitCoder(own, new BlockCoder(job, output, undefined, effort), isOwn);
}
