import { ColdframeError } from '../errors.js';
import { DIGEST_BYTES, sha256 } from './frame.js';

export const FORMAT_VERSION = 1;
/** The names of the features beyond the format version that this reader knows. */
const KNOWN_FEATURES: readonly string[] = [];

export const MAGIC = Buffer.from('\x89CFA\r\n\x1a\n', 'latin1');
const FEATURES_AT = MAGIC.length + 4;
export const IDENTITY_BYTES = 64;
const SLOT_BYTES = 48;
export const HEADER_BYTES = IDENTITY_BYTES + 2 * SLOT_BYTES;

/** Names a commit: its number, where it ends, and the two copies of its catalog. */
export interface Slot {
  commit: number;
  length: number;
  copies: [number, number];
}

export interface Header {
  hasMagic: boolean;
  intact: boolean;
  /** Undefined where a slot is damaged. */
  slots: (Slot | undefined)[];
}

/** True also of a file that its job died too early to give the whole magic. */
export function startsLikeArchive(start: Uint8Array): boolean {
  return MAGIC.subarray(0, start.length).equals(start);
}

function checksum(part: Buffer): Buffer {
  return sha256(part.subarray(0, -DIGEST_BYTES)).subarray(0, DIGEST_BYTES);
}

function withChecksum(part: Buffer): Buffer {
  part.set(checksum(part), part.length - DIGEST_BYTES);
  return part;
}

function isIntact(part: Buffer, length: number): boolean {
  return part.length === length && checksum(part).equals(part.subarray(-DIGEST_BYTES));
}

export function encodeNumbers(numbers: number[]): Buffer {
  const bytes = Buffer.alloc(8 * numbers.length);
  numbers.forEach((value, index) => bytes.writeBigUInt64LE(BigInt(value), 8 * index));
  return bytes;
}

export function encodeIdentity(version = FORMAT_VERSION, features: string[] = []): Buffer {
  const identity = Buffer.alloc(IDENTITY_BYTES);
  identity.set(MAGIC);
  identity.writeUInt32LE(version, MAGIC.length);
  identity.write(features.join(','), FEATURES_AT, 'latin1');
  return withChecksum(identity);
}

export function slotOffset(commit: number): number {
  return IDENTITY_BYTES + (commit % 2) * SLOT_BYTES;
}

export function encodeSlot({ commit, length, copies }: Slot): Buffer {
  return withChecksum(Buffer.concat([encodeNumbers([commit, length, ...copies])], SLOT_BYTES));
}

function decodeSlot(header: Buffer, index: number): Slot | undefined {
  const slot = header.subarray(slotOffset(index), slotOffset(index) + SLOT_BYTES);
  if (!isIntact(slot, SLOT_BYTES)) return undefined;
  const field = (place: number): number => Number(slot.readBigUInt64LE(8 * place));
  if (![0, 1, 2, 3].map(field).every(Number.isSafeInteger)) return undefined;
  return { commit: field(0), length: field(1), copies: [field(2), field(3)] };
}

export function requireKnownFeatures(features: string[]): void {
  const unknown = features.find((name) => !KNOWN_FEATURES.includes(name));
  if (unknown !== undefined) throw needsNewerReader(`the feature ${JSON.stringify(unknown)}`);
}

function needsNewerReader(what: string): ColdframeError {
  return new ColdframeError('failed', `This archive uses ${what}. Open it with a newer Coldframe.`);
}

export function decodeHeader(header: Buffer): Header {
  const identity = header.subarray(0, IDENTITY_BYTES);
  const hasMagic = MAGIC.equals(identity.subarray(0, MAGIC.length));
  const intact = hasMagic && isIntact(identity, IDENTITY_BYTES);
  if (intact) {
    const version = identity.readUInt32LE(MAGIC.length);
    if (version !== FORMAT_VERSION) throw needsNewerReader(`format version ${version}`);
    const features = identity.toString('latin1', FEATURES_AT, IDENTITY_BYTES - DIGEST_BYTES);
    requireKnownFeatures(features.split(/[,\0]/).filter(Boolean));
  }
  return { hasMagic, intact, slots: [decodeSlot(header, 0), decodeSlot(header, 1)] };
}
