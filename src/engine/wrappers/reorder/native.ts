import { addon } from '../../base/addon.js';

/** It fills `output`, which is as long as `input` and lies apart from it. */
type Reordering = (
  undoes: boolean,
  input: Uint8Array,
  output: Uint8Array,
  ...settings: number[]
) => void;

export type ReorderingName =
  'shuffleBytes' | 'shuffleBits' | 'differenceIntegers' | 'differenceFloats';

export const reorderings = (): Record<ReorderingName, Reordering> => addon();
