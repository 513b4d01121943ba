// The encrypted frames of docs/format/encryption.md.
import { createDecipheriv, hkdfSync } from 'node:crypto';
import { must } from './refusal.js';

const PIN_BYTES = 32;
const LENGTHS_BYTES = 8;
const SALT_BYTES = 16;
const TAG_BYTES = 16;

export interface EncryptedContent {
  pins: Buffer;
  outline: Buffer;
  /** Where the salt lies in the content. */
  saltAt: number;
}

/** Undefined if the content cannot be that of an encrypted frame. */
export function encryptedParts(content: Buffer): EncryptedContent | undefined {
  if (content.length < LENGTHS_BYTES) return undefined;
  const outlineAt = LENGTHS_BYTES + content.readUInt32LE(0);
  const saltAt = outlineAt + content.readUInt32LE(4);
  if (saltAt + SALT_BYTES + TAG_BYTES > content.length) return undefined;
  const pins = content.subarray(LENGTHS_BYTES, outlineAt);
  return { pins, outline: content.subarray(outlineAt, saltAt), saltAt };
}

/** What the frame's content would be in a plain archive, and its pins. */
export function decrypt(
  prefix: Buffer,
  content: Buffer,
  archiveKey: Buffer,
): { content: Buffer; pins: Buffer } {
  const parts = encryptedParts(content);
  must(parts, 'a frame is not encrypted, though its archive is');
  const { pins, saltAt } = parts;
  const salt = content.subarray(saltAt, saltAt + SALT_BYTES);
  const key = Buffer.from(hkdfSync('sha256', archiveKey, salt, 'coldframe frame', 32));
  const cipher = createDecipheriv('aes-256-gcm', key, Buffer.alloc(12));
  cipher.setAAD(Buffer.concat([prefix, content.subarray(0, saltAt)]));
  cipher.setAuthTag(content.subarray(-TAG_BYTES));
  const plain = cipher.update(content.subarray(saltAt + SALT_BYTES, -TAG_BYTES));
  try {
    cipher.final();
  } catch {
    must(false, "a frame was altered, or was not written with this archive's key");
  }
  return { content: plain, pins };
}

/** `hash` is that of the frame's bytes before its digest. */
export function pinOf(hash: Buffer, content: Buffer): Buffer {
  return Buffer.concat([hash.subarray(0, PIN_BYTES - TAG_BYTES), content.subarray(-TAG_BYTES)]);
}

/** Gives each of the places, in turn, the pin that the frame which lists them has for it. */
export function pinInTurn(places: { pin?: Buffer }[], pins?: Buffer): void {
  if (!pins) return;
  must(pins.length === PIN_BYTES * places.length, 'a list of pins is malformed');
  places.forEach((place, at) => (place.pin = pins.subarray(PIN_BYTES * at, PIN_BYTES * (at + 1))));
}
