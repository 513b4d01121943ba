import { addon } from '../../base/addon.js';
import type { ContentWindow } from '../wrapper.js';

export const WINDOW_BYTES = 32_768;

export const InflateStop = { blockEnd: 0, streamEnd: 1, needsInput: 2, needsRoom: 3 } as const;
export type InflateStop = (typeof InflateStop)[keyof typeof InflateStop];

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
  /** `guess` is a level and a hash size, as at the start of a script. */
  writeDeflateScript(
    source: Uint8Array,
    startBit: number,
    endBit: number,
    content: ContentWindow,
    guess: Uint8Array,
  ): Uint8Array;
  /** Returns how many bytes of `buffer` it filled. */
  rebuildDeflateRun(script: Uint8Array, content: ContentWindow, buffer: Uint8Array): number;
}

export const deflate = (): DeflateFunctions => addon<DeflateFunctions>();
