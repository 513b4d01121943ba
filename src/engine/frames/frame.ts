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
  /** Gives borrowed memory back, once the frame has been written or dropped. */
  release?(): void;
}

export interface FramePlace {
  kind: FrameKind;
  offset: number;
  length: number;
}

export interface FrameReader {
  /** The whole frame at `offset`. It throws unless the frame's digest matches. */
  frame(offset: number, kind: FrameKind): Uint8Array;
}

/** The frame is built in `buffer` if it fits. */
export function buildFrame(kind: FrameKind, parts: Uint8Array[], buffer?: Buffer): UnsealedFrame {
  const length = parts.reduce((sum, part) => sum + part.length, PREFIX_BYTES + DIGEST_BYTES);
  if (length > LIMITS.frameBytes) throw new RangeError(`a frame of ${length} bytes is too long`);
  const bytes =
    buffer && buffer.length >= length ? buffer.subarray(0, length) : Buffer.allocUnsafeSlow(length);
  bytes.set(SYNC_MARK);
  bytes[SYNC_MARK.length] = kind;
  let at = bytes.writeUInt32LE(length, SYNC_MARK.length + 1);
  for (const part of parts) {
    copyBytes(part, bytes, at);
    at += part.length;
  }
  return unsealed(bytes);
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

export function isSealed(frame: Uint8Array, offset: number): boolean {
  return sealedOffset(frame, [offset]) !== undefined;
}

/** Which of these offsets a frame was written at, if it is whole. */
export function sealedOffset(frame: Uint8Array, offsets: number[]): number | undefined {
  if (offsets.length === 0) return undefined;
  const { contentHash } = unsealed(frame);
  return offsets.find((offset) => digestAt(offset, contentHash).equals(digestOf(frame)));
}

/** Puts frames end to end. */
export function layOut(start: number, frames: Omit<FramePlace, 'offset'>[]): FramePlace[] {
  let end = start;
  return frames.map(({ kind, length }) => ({ kind, offset: (end += length) - length, length }));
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
