import { isUtf8 } from 'node:buffer';
import { toNamespacedPath } from 'node:path';
import { printable } from './wording.js';

/**
 * A path as text. Bytes that are not UTF-8 appear as the lone surrogates U+DC80 to U+DCFF, so the
 * text names the file exactly and can be handed back to the engine.
 */
export type PathText = string;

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

/** The form that the addon takes. On Windows, only the `\\?\` form may exceed 260 characters. */
export function nativePath(location: string): Buffer {
  return pathBytes(toNamespacedPath(location));
}

/** The form that `node:fs` takes. */
export function onDisk(text: PathText): string | Buffer {
  return ESCAPED_BYTE.test(text) ? nativePath(text) : text;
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

/** Whether a path is one of `folders` or lies below one. The empty path is the top. */
export function isWithinAny(path: PathText, folders: Set<PathText>): boolean {
  return folders.has(path) || (path !== '' && isWithinAny(parentOf(path), folders));
}

/** Undoes the escapes with which names are printed: `\xff` for a byte, `\u202e` for a character. */
export function unescapedPath(text: string): PathText {
  const parts = text.split(/\\(x[0-9a-f]{2}|u[0-9a-f]{4})/).map((part, index) => {
    if (index % 2 === 0) return pathBytes(part);
    const code = parseInt(part.slice(1), 16);
    return part.startsWith('x') ? Buffer.of(code) : Buffer.from(String.fromCharCode(code));
  });
  const path = pathText(Buffer.concat(parts));
  return printable(path) === printable(text) ? path : text;
}
