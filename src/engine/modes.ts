import type { Merged } from './base/collections.js';
import type { ModeInfo } from './codecs/codec.js';
import { CODECS } from './codecs/registry.js';
import { DATA_KINDS } from './layout/data-kinds.js';

type ModeTable = Merged<(typeof CODECS)[number]['modes']>;

/** The modes that a user can ask for. */
export type Mode = 'auto' | keyof ModeTable;
/** The modes that a frame can be coded in. */
export type CodedMode = {
  [Name in keyof ModeTable]: ModeTable[Name] extends { selects: true } ? never : Name;
}[keyof ModeTable];

export interface Score {
  mode: CodedMode;
  /** The frame size that this candidate reached, or is estimated to. */
  bytes: number;
}

export const MODE_INFO = Object.assign(
  {
    auto: {
      description: 'Picks the mode that suits each file, and says why.',
      kinds: DATA_KINDS,
      selects: true,
    },
  },
  ...CODECS.map(({ modes }) => modes),
) as Record<Mode, ModeInfo>;

export const MODES = Object.keys(MODE_INFO) as readonly Mode[];
export const CODED_MODES = MODES.filter((mode) => !MODE_INFO[mode].selects) as readonly CodedMode[];
