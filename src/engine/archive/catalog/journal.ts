// The running catalog. A journal goes ahead of the frames that it lists, so that a copy which is cut
// anywhere still knows every file that lies before the cut.
import * as z from 'zod/mini';
import {
  DIGEST_BYTES,
  FrameKind,
  layOut,
  type FramePlace,
  type UnsealedFrame,
} from '../../frames/frame.js';
import { LIMITS } from '../../frames/limits.js';
import { pinAt } from '../../frames/pin.js';
import { byteString, count } from '../../frames/schema.js';
import { codingRow, entryRow } from './entry-row.js';
import { outlinedFrame, parseOutlined, type Shown } from './format.js';

const journal = z.object({
  /** Its own offset. */
  at: count(),
  firstFrame: count(LIMITS.frames),
  /** The length of each data frame that follows it, and why that frame's mode won. */
  frames: z.array(z.tuple([count(LIMITS.frameBytes), z.nullable(codingRow)])),
  /** The entries that these frames complete, in any order. */
  entries: z.array(entryRow),
  /** If encrypted: the digest of its commit's first journal, unless it is that one. */
  first: z.optional(byteString(DIGEST_BYTES)),
});
export type Journal = z.infer<typeof journal> & Partial<Shown>;

function outlineOf({ at, firstFrame, frames }: Journal): Journal {
  return { at, firstFrame, frames: frames.map(([length]) => [length, null]), entries: [] };
}

export function journalFrame(value: Journal, key?: Uint8Array): UnsealedFrame {
  return outlinedFrame(FrameKind.journal, value, outlineOf, key);
}

export function parseJournal(frame: Uint8Array, key?: Uint8Array): Journal {
  const [value, shown] = parseOutlined(journal, frame, key);
  return { ...value, ...shown };
}

/** The journal itself, then its data frames. */
export function journalPlaces({ at, frames, pins }: Journal, length: number): FramePlace[] {
  return layOut(at, [
    { kind: FrameKind.journal, length },
    ...frames.map(([bytes], index) => ({
      kind: FrameKind.data,
      length: bytes,
      pin: pinAt(pins, index),
    })),
  ]);
}
