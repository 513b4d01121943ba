import { sha256 } from '../base/bytes.js';
import { needsNewerReader } from '../base/errors.js';
import { DIGEST_BYTES } from '../frames/frame.js';

export const FORMAT_VERSION = 2;
/** Every commit of format 2 requires this, since one may be added to an archive of format 1. */
export const FORMAT_2 = 'format-2';
export const ENCRYPTED = 'encrypted';
/** Its entries name the frames of other files. */
export const SET_INDEX = 'set-index';
const KNOWN_FEATURES: readonly string[] = [FORMAT_2, ENCRYPTED, SET_INDEX];

export const MAGIC = Buffer.from('\x89CFA\r\n\x1a\n', 'latin1');
const FEATURES_AT = MAGIC.length + 4;
export const IDENTITY_BYTES = 64;
const SLOT_BYTES = 48;
export const HEADER_BYTES = IDENTITY_BYTES + 2 * SLOT_BYTES;

/** What the header says of an archive. It never changes. */
export type Identity = [version: number, features: string[]];

/** Names a commit: its number, where it ends, and the two copies of its catalog. */
export interface Slot {
  commit: number;
  length: number;
  copies: [number, number];
}

export interface Header {
  hasMagic: boolean;
  /** Undefined where it is damaged, like each slot. */
  identity?: Identity;
  slots: (Slot | undefined)[];
  /** No commit has been published. */
  unfinished: boolean;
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

export function encodeIdentity(version: number, features: string[] = []): Buffer {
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

/** `bytes` are those that follow the identity. */
export function decodeSlots(bytes: Buffer): (Slot | undefined)[] {
  return [0, SLOT_BYTES].map((at) => {
    const slot = bytes.subarray(at, at + SLOT_BYTES);
    if (!isIntact(slot, SLOT_BYTES)) return undefined;
    const field = (place: number): number => Number(slot.readBigUInt64LE(8 * place));
    if (![0, 1, 2, 3].map(field).every(Number.isSafeInteger)) return undefined;
    return { commit: field(0), length: field(1), copies: [field(2), field(3)] };
  });
}

export function newestSlot({ slots }: Header): Slot | undefined {
  return slots.filter((slot) => !!slot).sort((a, b) => b.commit - a.commit)[0];
}

export function requireKnownFeatures(features: string[]): void {
  const unknown = features.find((name) => !KNOWN_FEATURES.includes(name));
  if (unknown !== undefined) throw needsNewerReader(`the feature ${JSON.stringify(unknown)}`);
}

function decodeIdentity(bytes: Buffer): Identity {
  const version = bytes.readUInt32LE(MAGIC.length);
  if (version < 1 || version > FORMAT_VERSION) throw needsNewerReader(`format version ${version}`);
  const names = bytes.toString('latin1', FEATURES_AT, IDENTITY_BYTES - DIGEST_BYTES);
  const features = names.split(/[,\0]/).filter(Boolean);
  requireKnownFeatures(features);
  return [version, features];
}

export function decodeHeader(header: Buffer): Header {
  const [start, slots] = [header.subarray(0, IDENTITY_BYTES), header.subarray(IDENTITY_BYTES)];
  const hasMagic = MAGIC.equals(start.subarray(0, MAGIC.length));
  const intact = hasMagic && isIntact(start, IDENTITY_BYTES);
  return {
    hasMagic,
    identity: intact ? decodeIdentity(start) : undefined,
    slots: decodeSlots(slots),
    unfinished: intact && header.length === HEADER_BYTES && slots.every((byte) => byte === 0),
  };
}
