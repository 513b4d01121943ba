// The body of a MIME multipart message, as a DICOMweb server sends a series.
import type { ByteSource } from '../layout/byte-source.js';
import { readBuffer, type Match, type Member } from './reading.js';

const OPENING = /^\s{0,4}(--[ -~]{1,70})\r\n(?=Content-[\w-]+:)/i;
const OPENING_BYTES = 128;
const HEADERS_END = '\r\n\r\n';
const MAX_HEADERS_BYTES = 4096;
const WINDOW_BYTES = 32 * 1024;

/** The end of the file stands in for a delimiter that was cut off. */
function nextDelimiter(source: ByteSource, start: number, delimiter: string): number {
  for (let at = start; at < source.size; at += WINDOW_BYTES) {
    const found = readBuffer(source, at, WINDOW_BYTES + delimiter.length).indexOf(delimiter);
    if (found >= 0) return at + found;
  }
  return source.size;
}

function* partsOf(source: ByteSource, boundary: string): Generator<Member> {
  for (let [start, number] = [0, 1]; ; number++) {
    const headers = readBuffer(source, start, MAX_HEADERS_BYTES).indexOf(HEADERS_END);
    if (headers < 0) return;
    const offset = start + headers + HEADERS_END.length;
    start = nextDelimiter(source, offset, `\r\n${boundary}`);
    yield { name: `Part ${number}`, offset, length: start - offset };
  }
}

export function matchMultipart(head: Buffer, source: ByteSource): Match | undefined {
  const [, boundary] = OPENING.exec(head.toString('latin1', 0, OPENING_BYTES)) ?? [];
  if (!boundary) return undefined;
  return {
    kind: 'other',
    format: 'MIME multipart',
    read: () => ({ members: () => partsOf(source, boundary) }),
  };
}
