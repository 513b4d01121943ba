import { asBuffer, copyBytes, sha256 } from '../base/bytes.js';
import { LIMITS } from './limits.js';

export const SYNC_MARK = Buffer.from([0xc0, 0x1d, 0xf7, 0xa3]);
/** The sync mark, the kind and the frame's whole length. */
export const PREFIX_BYTES = 9;
export const DIGEST_BYTES = 16;

export const FrameKind = {
  data: 1,
  root: 2,
  page: 3,
  commit: 4,
  parity: 5,
  journal: 6,
  job: 7,
} as const;
export type FrameKind = (typeof FrameKind)[keyof typeof FrameKind];

/** A whole frame but for its digest, which waits for the frame's offset. */
export interface UnsealedFrame {
  bytes: Uint8Array;
  contentHash: Uint8Array;
  isEncrypted?: boolean;
  /** Gives borrowed memory back, once the frame has been written or dropped. */
  release?(): void;
}

export interface FramePlace {
  kind: FrameKind;
  offset: number;
  length: number;
  /** In an encrypted archive: which frame belongs here. */
  pin?: Uint8Array;
}

export interface FrameReader {
  /** That of an encrypted archive, once it is unlocked. */
  readonly key?: Uint8Array;
  /** The whole frame at `offset`. It throws unless the frame's digest matches, and any pin. */
  frame(offset: number, kind: FrameKind, pin?: Uint8Array): Uint8Array;
  /** The same, decrypted where it needs that. */
  plainFrame(offset: number, kind: FrameKind, pin?: Uint8Array): Uint8Array;
}

/** A frame with only its prefix written. It lies in `buffer` if it fits. */
export function blankFrame(kind: FrameKind, contentBytes: number, buffer?: Buffer): Buffer {
  const length = PREFIX_BYTES + contentBytes + DIGEST_BYTES;
  if (length > LIMITS.frameBytes) throw new RangeError(`a frame of ${length} bytes is too long`);
  const bytes =
    buffer && buffer.length >= length ? buffer.subarray(0, length) : Buffer.allocUnsafeSlow(length);
  bytes.set(SYNC_MARK);
  bytes[SYNC_MARK.length] = kind;
  bytes.writeUInt32LE(length, SYNC_MARK.length + 1);
  return bytes;
}

/** A frame's bytes, not yet hashed. */
export function joinFrame(kind: FrameKind, parts: Uint8Array[], buffer?: Buffer): Buffer {
  const contentBytes = parts.reduce((sum, part) => sum + part.length, 0);
  const bytes = blankFrame(kind, contentBytes, buffer);
  let at = PREFIX_BYTES;
  for (const part of parts) {
    copyBytes(part, bytes, at);
    at += part.length;
  }
  return bytes;
}

export function buildFrame(kind: FrameKind, parts: Uint8Array[], buffer?: Buffer): UnsealedFrame {
  return unsealed(joinFrame(kind, parts, buffer));
}

export function unsealed(bytes: Uint8Array): UnsealedFrame {
  return { bytes, contentHash: sha256(bytes.subarray(0, -DIGEST_BYTES)) };
}

/** The digest covers the offset, so that the frames of an archive stored in this one fool no scan. */
function digestAt(offset: number, contentHash: Uint8Array): Buffer {
  const message = Buffer.alloc(8 + contentHash.length);
  message.set(contentHash, message.writeBigUInt64LE(BigInt(offset)));
  return sha256(message).subarray(0, DIGEST_BYTES);
}

export function seal({ bytes, contentHash }: UnsealedFrame, offset: number): Uint8Array {
  bytes.set(digestAt(offset, contentHash), bytes.length - DIGEST_BYTES);
  return bytes;
}

export function kindOf(frame: Uint8Array): FrameKind {
  return frame[SYNC_MARK.length] as FrameKind;
}

export function digestOf(frame: Uint8Array): Uint8Array {
  return frame.subarray(-DIGEST_BYTES);
}

export function isSealed({ bytes, contentHash }: UnsealedFrame, offset: number): boolean {
  return digestAt(offset, contentHash).equals(digestOf(bytes));
}

/** Which of these offsets a frame was written at, if it is whole. */
export function sealedOffset(frame: Uint8Array, offsets: number[]): number | undefined {
  if (offsets.length === 0) return undefined;
  const hashed = unsealed(frame);
  return offsets.find((offset) => isSealed(hashed, offset));
}

/** Puts frames end to end. */
export function layOut(start: number, frames: Omit<FramePlace, 'offset'>[]): FramePlace[] {
  let end = start;
  return frames.map((frame) => ({ ...frame, offset: (end += frame.length) - frame.length }));
}

/** The kind and length that some bytes announce, if they start a frame. */
export function readPrefix(bytes: Uint8Array): { kind: number; length: number } | undefined {
  const prefix = asBuffer(bytes);
  if (prefix.length < PREFIX_BYTES || !SYNC_MARK.equals(prefix.subarray(0, SYNC_MARK.length))) {
    return undefined;
  }
  const length = prefix.readUInt32LE(SYNC_MARK.length + 1);
  if (length < PREFIX_BYTES + DIGEST_BYTES || length > LIMITS.frameBytes) return undefined;
  return { kind: prefix.readUInt8(SYNC_MARK.length), length };
}

export function contentOf(frame: Uint8Array): Uint8Array {
  return frame.subarray(PREFIX_BYTES, -DIGEST_BYTES);
}
