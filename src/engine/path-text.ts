import { isUtf8 } from 'node:buffer';
import type { PathText } from './reports.js';

const ESCAPE_BASE = 0xdc00;
const ESCAPED_BYTE = /([\udc80-\udcff])/u;
const NOT_ASCII = /[\u0080-\uffff]/;
const LONGEST_CHARACTER = 4;

/** A name is bytes and must come back as such, so each stray byte gets a code of its own. */
export function pathText(bytes: Uint8Array): PathText {
  // A copy: a view of a small array would first have to move it off the heap.
  const buffer = Buffer.from(bytes);
  if (isUtf8(buffer)) return buffer.toString();
  let text = '';
  for (let at = 0; at < buffer.length;) {
    let end = at + 1;
    while (end <= at + LONGEST_CHARACTER && !isUtf8(buffer.subarray(at, end))) end++;
    if (end > at + LONGEST_CHARACTER) {
      text += String.fromCharCode(ESCAPE_BASE + buffer.readUInt8(at++));
    } else {
      text += buffer.toString('utf8', at, end);
      at = end;
    }
  }
  return text;
}

export function pathBytes(text: PathText): Buffer {
  if (!ESCAPED_BYTE.test(text)) return Buffer.from(text);
  const parts = text.split(ESCAPED_BYTE);
  return Buffer.concat(
    parts.map((part, index) =>
      index % 2 ? Buffer.of(part.charCodeAt(0) - ESCAPE_BASE) : Buffer.from(part),
    ),
  );
}

/** The form that `node:fs` takes. */
export function onDisk(text: PathText): string | Buffer {
  return ESCAPED_BYTE.test(text) ? pathBytes(text) : text;
}

function sortKey(text: PathText): string {
  return NOT_ASCII.test(text) ? pathBytes(text).toString('latin1') : text;
}

/** The catalog's order: by bytes. */
export function comparePaths(a: PathText, b: PathText): number {
  const [first, second] = [sortKey(a), sortKey(b)];
  return first < second ? -1 : first > second ? 1 : 0;
}

export function byPath(a: { path: PathText }, b: { path: PathText }): number {
  return comparePaths(a.path, b.path);
}

/** The folder of a path in an archive; empty at the top. */
export function parentOf(path: PathText): PathText {
  return path.slice(0, Math.max(0, path.lastIndexOf('/')));
}

export function nameOf(path: PathText): PathText {
  return path.slice(path.lastIndexOf('/') + 1);
}

export function isWithin(path: PathText, folder: PathText): boolean {
  return path === folder || path.startsWith(`${folder}/`);
}
