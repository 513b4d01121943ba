// The steps `lines` and `bases` of docs/format/grammar.md.
import { Reader } from '../readers.js';
import { item, must } from '../refusal.js';
import { MAX_TEXT } from './copy-table.js';
import { RangeDecoder } from './range-decoder.js';
import type { Step } from './step.js';

const LINE_ENDS = ['\n', '\r\n', '\r', ''].map((end) => Buffer.from(end));
const HEADER_MARK = Buffer.from('>');
const Line = { other: 0, header: 1, blank: 2, full: 3 };
const BASES = Buffer.from('ACGT');

const codeOf = (letter: string): number => letter.charCodeAt(0);

export function lines({ body, inputs, size }: Step): Buffer {
  const coder = new RangeDecoder(body);
  const [isHeaderAfter, isFullAfter, ends] = [coder.bits(), coder.bits(), coder.trees(2)];
  const [lengths, counts] = [coder.numbers(8), coder.numbers(8)];
  let headers = item(inputs, 0);
  const residues = new Reader(item(inputs, 1));
  const output = Buffer.alloc(size);
  let [written, previous, end, width] = [0, Line.other, 0, 0];
  const writeLine = (...parts: Buffer[]): void => {
    const line = Buffer.concat([...parts, item(LINE_ENDS, end)]);
    must(line.length > 0 && written + line.length <= size, 'a line is empty or does not fit');
    written += line.copy(output, written);
  };

  while (written < size) {
    const isHeader = isHeaderAfter(previous);
    end = ends(isHeader, end);
    if (isHeader) {
      const length = headers.indexOf('\n');
      must(length >= 0, 'the headers run out');
      writeLine(HEADER_MARK, headers.subarray(0, length));
      headers = headers.subarray(length + 1);
      previous = Line.header;
    } else {
      const isFull = isFullAfter(previous);
      const length: number = isFull ? width : lengths(previous);
      const count = 1 + counts(previous, isFull);
      for (let done = 0; done < count; done++) writeLine(residues.bytes(length));
      if (count > 1) width = length;
      previous = length === 0 ? Line.blank : length === width ? Line.full : Line.other;
    }
  }
  must(headers.length === 0, 'headers are left over');
  residues.finish();
  coder.finish();
  return output;
}

/** Reads one list of runs, and puts each byte of them through `change`. */
function applyRuns(
  coder: RangeDecoder,
  text: Buffer,
  hasLetters: boolean,
  change: (byte: number, letter: number) => number,
): void {
  const [letters, gaps, lengths] = [coder.trees(8), coder.numbers(2), coder.numbers(4)];
  let [end, afterN] = [0, false];
  for (let left = coder.plain(1) ? 0 : coder.plain(24); left > 0; left--) {
    const letter: number = hasLetters ? letters(afterN) : 0;
    const isN = letter === codeOf('N');
    const start = end + gaps(afterN, isN);
    end = start + 1 + lengths(isN);
    must(end <= text.length, 'a run passes the end of its text');
    for (let at = start; at < end; at++) text[at] = change(text[at] ?? 0, letter);
    afterN = isN;
  }
}

export function bases({ body, inputs }: Step): Buffer {
  must(item(inputs, 0).length <= MAX_TEXT, 'a text is too long');
  const text = Buffer.from(item(inputs, 0).map((base) => BASES[base & 3] ?? 0));
  const coder = new RangeDecoder(body);
  applyRuns(coder, text, true, (_, letter) => letter);
  applyRuns(coder, text, false, (byte) => (byte === codeOf('T') ? codeOf('U') : byte));
  applyRuns(coder, text, false, (byte) =>
    byte >= codeOf('A') && byte <= codeOf('Z') ? byte - codeOf('A') + codeOf('a') : byte,
  );
  coder.finish();
  return text;
}
