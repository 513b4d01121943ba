import { addon } from '../../base/addon.js';
import type { ContentWindow } from '../wrapper.js';

export const WINDOW_BYTES = 32_768;

export const InflateStop = { blockEnd: 0, streamEnd: 1, needsInput: 2, needsRoom: 3 } as const;
export type InflateStop = (typeof InflateStop)[keyof typeof InflateStop];

/** Some blocks of a deflate stream, with their content. The first and the last may be partial. */
export interface DeflateRun extends ContentWindow {
  /** From the byte in which the blocks start to the one in which they end. */
  blocks: Uint8Array;
  startBit: number;
  endBit: number;
  /** The inflater's state at their start, unless that is the stream's. */
  inflater?: Uint8Array;
}

interface DeflateFunctions {
  adler32(content: Uint8Array): number;
  /** A stream's state starts as this many zeros. */
  inflateStateBytes(): number;
  inflateBlock(
    state: Uint8Array,
    input: Uint8Array,
    inputBit: number,
    inputIsAll: boolean,
    output: Uint8Array,
    outputAt: number,
  ): { stop: InflateStop; inputBit: number; outputAt: number };
  /** `earlier` is a script that is likely to have the same writer, or a likely level as one byte. */
  writeDeflateScript(run: DeflateRun, earlier: Uint8Array): Uint8Array;
  /** Returns how many bytes of `buffer` it filled. */
  rebuildDeflateRun(script: Uint8Array, content: ContentWindow, buffer: Uint8Array): number;
}

export const deflate = (): DeflateFunctions => addon<DeflateFunctions>();
