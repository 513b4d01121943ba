import { ColdframeError } from '../errors.js';
import { FrameKind, PREFIX_BYTES, readPrefix } from './frame.js';
import { orDamage, readFrame, readStored } from './frame-reader.js';

/** The data frames that an interrupted job wrote from `start` on, by number, while they stay whole. */
export function savedFrames(
  descriptor: number,
  start: number,
  firstFrame: number,
): (number: number) => Uint8Array | undefined {
  const offsets: number[] = [];
  for (let offset = start; ;) {
    const prefix = readPrefix(readStored(descriptor, offset, PREFIX_BYTES));
    if (prefix?.kind !== FrameKind.data) break;
    offsets.push(offset);
    offset += prefix.length;
  }
  return (number) => {
    const offset = offsets[number - firstFrame];
    const frame = offset
      ? orDamage(() => readFrame(descriptor, offset, FrameKind.data))
      : undefined;
    return frame instanceof ColdframeError ? undefined : frame;
  };
}
