// Encrypted frames: see docs/format/encryption.md.
import { createCipheriv, createDecipheriv, hkdfSync, randomBytes } from 'node:crypto';
import { asBuffer, copyBytes, freeNow } from '../base/bytes.js';
import { ColdframeError, damage } from '../base/errors.js';
import {
  DIGEST_BYTES,
  PREFIX_BYTES,
  blankFrame,
  contentOf,
  kindOf,
  unsealed,
  type UnsealedFrame,
} from './frame.js';

export const KEY_BYTES = 32;
/** The cipher that both OpenSSL and Electron's BoringSSL have. */
const CIPHER = 'aes-256-gcm';
const SALT_BYTES = 16;
export const TAG_BYTES = 16;
/** Each random salt gives a key that encrypts one message, so the nonce can be fixed. */
const NONCE = Buffer.alloc(12);
const LENGTHS_BYTES = 8;
/** What encryption adds to a data frame or a page. */
export const CIPHER_BYTES = LENGTHS_BYTES + SALT_BYTES + TAG_BYTES;
/** Node gives each piece fresh memory. The allocator reuses this much, and maps more anew. */
const PIECE_BYTES = 64 * 1024;
/** The content of a plain root, journal or job's record starts with this. */
const ZSTD_MAGIC = 0xfd2fb528;

/** What an encrypted frame shows without a key. It is authenticated with the rest. */
export interface ClearPart {
  pins: Uint8Array;
  outline: Uint8Array;
}
const NOTHING_CLEAR: ClearPart = { pins: new Uint8Array(), outline: new Uint8Array() };

export function derivedKey(key: Uint8Array, salt: Uint8Array, purpose: string): Uint8Array {
  return new Uint8Array(hkdfSync('sha256', key, salt, purpose, KEY_BYTES));
}

const frameKey = (key: Uint8Array, salt: Uint8Array): Uint8Array =>
  derivedKey(key, salt, 'coldframe frame');

/** `target` may be the same memory as `source`, if it starts no later. */
function transform(
  cipher: { update(bytes: Uint8Array): Buffer },
  source: Uint8Array,
  target: Uint8Array,
): void {
  for (let at = 0; at < source.length; at += PIECE_BYTES) {
    const piece = cipher.update(source.subarray(at, at + PIECE_BYTES));
    copyBytes(piece, target, at);
    if (piece.length === PIECE_BYTES) freeNow(piece);
  }
}

/** Whether a root, a journal or a job's record is encrypted. Other frames do not show it. */
export function hasOutline(frame: Uint8Array): boolean {
  const content = asBuffer(contentOf(frame));
  return content.length >= LENGTHS_BYTES && content.readUInt32LE() !== ZSTD_MAGIC;
}

function partsOf(frame: Uint8Array): ClearPart & { saltAt: number } {
  const content = asBuffer(contentOf(frame));
  const room = content.length - SALT_BYTES - TAG_BYTES;
  const outlineAt = room < LENGTHS_BYTES ? Infinity : LENGTHS_BYTES + content.readUInt32LE();
  const end = outlineAt > room ? Infinity : outlineAt + content.readUInt32LE(LENGTHS_BYTES / 2);
  if (end > room) throw damage('a frame is not encrypted, though its archive is');
  return {
    pins: content.subarray(LENGTHS_BYTES, outlineAt),
    outline: content.subarray(outlineAt, end),
    saltAt: PREFIX_BYTES + end,
  };
}

export const clearPartOf: (frame: Uint8Array) => ClearPart = partsOf;

/** Encrypts the content of a plain frame, in `buffer` if it fits. Nothing checks the result. */
export function encryptUnchecked(
  plain: Uint8Array,
  key: Uint8Array,
  { pins, outline } = NOTHING_CLEAR,
  buffer?: Buffer,
): UnsealedFrame {
  const content = contentOf(plain);
  const saltAt = PREFIX_BYTES + LENGTHS_BYTES + pins.length + outline.length;
  const tagAt = saltAt + SALT_BYTES + content.length;
  const bytes = blankFrame(kindOf(plain), tagAt + TAG_BYTES - PREFIX_BYTES, buffer);
  const pinsAt = bytes.writeUInt32LE(
    outline.length,
    bytes.writeUInt32LE(pins.length, PREFIX_BYTES),
  );
  const salt = randomBytes(SALT_BYTES);
  bytes.set(pins, pinsAt);
  bytes.set(outline, pinsAt + pins.length);
  bytes.set(salt, saltAt);

  const cipher = createCipheriv(CIPHER, frameKey(key, salt), NONCE);
  cipher.setAAD(bytes.subarray(0, saltAt));
  transform(cipher, content, bytes.subarray(saltAt + SALT_BYTES));
  cipher.final();
  bytes.set(cipher.getAuthTag(), tagAt);
  return { ...unsealed(bytes), isEncrypted: true };
}

/** The plain frame, with no digest, in `buffer` if it fits. That may be the frame's own memory. */
export function decryptFrame(frame: Uint8Array, key: Uint8Array, buffer?: Buffer): Buffer {
  const { saltAt } = partsOf(frame);
  const tagAt = frame.length - DIGEST_BYTES - TAG_BYTES;
  const secret = frame.subarray(saltAt + SALT_BYTES, tagAt);
  const salt = frame.subarray(saltAt, saltAt + SALT_BYTES);
  const cipher = createDecipheriv(CIPHER, frameKey(key, salt), NONCE);
  cipher.setAAD(frame.subarray(0, saltAt)).setAuthTag(frame.subarray(tagAt, -DIGEST_BYTES));
  const plain = blankFrame(kindOf(frame), secret.length, buffer);
  transform(cipher, secret, contentOf(plain));
  try {
    cipher.final();
  } catch (error) {
    throw damage("a frame was altered, or was not written with this archive's key", error);
  }
  return plain;
}

/** A frame that is known to decrypt to the plain one. Without a key, it is the frame itself. */
export function encrypted(
  frame: UnsealedFrame,
  key: Uint8Array | undefined,
  clear?: ClearPart,
): UnsealedFrame {
  if (!key || frame.isEncrypted) return frame;
  const result = encryptUnchecked(frame.bytes, key, clear);
  const { contentHash } = unsealed(decryptFrame(result.bytes, key));
  if (!asBuffer(contentHash).equals(frame.contentHash)) {
    const message = "A frame changed while it was encrypted. This computer's memory may be faulty.";
    throw new ColdframeError('failed', message);
  }
  frame.release?.();
  return result;
}
