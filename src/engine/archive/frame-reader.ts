import { ColdframeError, causeOf, damage, isDamage } from '../errors.js';
import { FrameKind, PREFIX_BYTES, SYNC_MARK, isSealed, readPrefix } from './frame.js';
import { readAt, readInto } from '../layout/disk-probe.js';

const SCAN_STEP = 1024 * 1024;

/** A failing disk is damage like any other: what lies elsewhere can still be read. */
export function readStored(
  descriptor: number,
  offset: number,
  length: number,
  room?: Buffer,
): Buffer {
  try {
    if (!room || room.length < length) return readAt(descriptor, offset, length);
    return room.subarray(0, readInto(descriptor, room.subarray(0, length), offset));
  } catch (error) {
    throw damage(`the bytes at ${offset} cannot be read: ${causeOf(error)}`, error);
  }
}

/** The whole frame at `offset`, once its digest has matched. It is read into `room` if it fits. */
export function readFrame(
  descriptor: number,
  offset: number,
  kind: FrameKind,
  room?: Buffer,
): Buffer {
  const start = readStored(descriptor, offset, PREFIX_BYTES);
  const prefix = readPrefix(start);
  const frame =
    prefix?.kind === kind ? readStored(descriptor, offset, prefix.length, room) : undefined;
  if (frame && frame.length === prefix?.length && isSealed(frame, offset)) return frame;
  throw damage(`the frame at byte ${offset} is ${start.length === 0 ? 'cut off' : 'damaged'}`);
}

/** The result of `read`, or the damage that stopped it. */
export function orDamage<T>(read: () => T): T | ColdframeError {
  try {
    return read();
  } catch (error) {
    if (isDamage(error)) return error;
    throw error;
  }
}

/** The offsets of the whole frames of one kind that start between two places, last first. */
export function* scanBackwards(
  descriptor: number,
  kind: FrameKind,
  from: number,
  to: number,
): Generator<number> {
  const mark = Buffer.concat([SYNC_MARK, Buffer.of(kind)]);
  for (let end = to; end > from; end -= SCAN_STEP) {
    const start = Math.max(from, end - SCAN_STEP);
    const window = orDamage(() => readStored(descriptor, start, end - start + mark.length - 1));
    if (window instanceof ColdframeError) continue;
    for (let at = window.lastIndexOf(mark); at >= 0; at = at && window.lastIndexOf(mark, at - 1)) {
      const frame = orDamage(() => readFrame(descriptor, start + at, kind));
      if (!(frame instanceof ColdframeError)) yield start + at;
      if (at === 0) break;
    }
  }
}
