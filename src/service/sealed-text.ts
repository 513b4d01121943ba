// The app's records of an encrypted archive: a mark, a random nonce, AES-256-GCM's output and its tag.
import { createCipheriv, createDecipheriv, randomBytes } from 'node:crypto';

const MARK = Buffer.from('sealed 1\n');
const CIPHER = 'aes-256-gcm';
const NONCE_BYTES = 12;
const TAG_BYTES = 16;

export function isSealed(bytes: Buffer): boolean {
  return MARK.equals(bytes.subarray(0, MARK.length));
}

export function seal(text: string, key: Uint8Array): Buffer {
  const nonce = randomBytes(NONCE_BYTES);
  const cipher = createCipheriv(CIPHER, key, nonce);
  return Buffer.concat([MARK, nonce, cipher.update(text), cipher.final(), cipher.getAuthTag()]);
}

export function unseal(bytes: Buffer, key: Uint8Array): Buffer {
  const start = MARK.length + NONCE_BYTES;
  const cipher = createDecipheriv(CIPHER, key, bytes.subarray(MARK.length, start));
  cipher.setAuthTag(bytes.subarray(-TAG_BYTES));
  return Buffer.concat([cipher.update(bytes.subarray(start, -TAG_BYTES)), cipher.final()]);
}
