// The header of docs/format.md.
import { DIGEST_BYTES, endsWithDigest, type FrameFile } from './frames.js';
import { TooNew, item } from './refusal.js';

export const MAGIC = Buffer.from('894346410d0a1a0a', 'hex');
export const IDENTITY_BYTES = 64;
const SLOT_BYTES = 48;
export const HEADER_BYTES = IDENTITY_BYTES + 2 * SLOT_BYTES;
const FEATURES_AT = 12;
const VERSIONS = [1, 2];
const FEATURES = ['format-2', 'encrypted', 'set-index'];

export interface Slot {
  number: number;
  length: number;
  catalogs: number[];
}

export function requireKnown(version: number, features: unknown[]): void {
  const unknown = features.map(String).filter((name) => !FEATURES.includes(name));
  const names = unknown.map((name) => `the feature ${name}`);
  if (!VERSIONS.includes(version)) names.unshift(`format version ${version}`);
  if (names.length > 0) throw new TooNew(names.join(', '));
}

function isIntact(part: Buffer): boolean {
  return endsWithDigest(part, part.subarray(0, -DIGEST_BYTES));
}

/** The header's features, unless the identity is damaged. */
export function readFeatures(file: FrameFile): string[] | undefined {
  const identity = file.read(0, IDENTITY_BYTES);
  if (identity.indexOf(MAGIC) !== 0 || !isIntact(identity)) return undefined;
  const features = identity.toString('latin1', FEATURES_AT, IDENTITY_BYTES - DIGEST_BYTES);
  return features.match(/[^,\0]+/g) ?? [];
}

/** The format's version, on the same condition. */
export function readVersion(file: FrameFile): number | undefined {
  const features = readFeatures(file);
  if (!features) return undefined;
  const version = file.read(MAGIC.length, 4).readUInt32LE();
  requireKnown(version, features);
  return version;
}

/** The whole slots, newest first. */
export function readSlots(file: FrameFile): Slot[] {
  return [0, 1]
    .map((index) => file.read(IDENTITY_BYTES + index * SLOT_BYTES, SLOT_BYTES))
    .filter(isIntact)
    .map((slot) => [0, 1, 2, 3].map((field) => Number(slot.readBigUInt64LE(8 * field))))
    .map((row) => ({ number: item(row, 0), length: item(row, 1), catalogs: row.slice(2) }))
    .sort((a, b) => b.number - a.number);
}
