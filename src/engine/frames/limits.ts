import { MIB } from '../base/units.js';

/** What the format allows. A reader refuses more, and a writer never writes more. */
export const LIMITS = {
  frameBytes: 64 * MIB,
  /** What one step of a frame, and all its steps together, decode to. */
  nodeBytes: 64 * MIB,
  treeBytes: 192 * MIB,
  nodes: 64,
  needs: 65_536,
  /** How deep frames that need frames may nest. */
  needDepth: 16,
  /** What a catalog's root or one of its pages decodes to. */
  catalogBytes: 32 * MIB,
  /** The least run of bad bytes that repair data can be made to mend. */
  floorBytes: MIB / 4,
  frames: 2 ** 22,
  entries: 20_000_000,
  /** Of a set. */
  indexEntries: 200_000_000,
  parts: 100_000,
  commits: 100_000,
  keys: 256,
  /** Each costs a reader a slow try. */
  passphrases: 8,
  pathBytes: 4096,
  pathDepth: 512,
  fileBytes: 2 ** 43,
} as const;
