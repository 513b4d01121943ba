// docs/format/flat-file.md
import { Reader } from '../readers.js';
import { item, must } from '../refusal.js';
import type { Step } from './step.js';

const MAX_POSITION = 2 ** 40;

function grouped(letters: string): string {
  return letters.replace(/[^]{1,10}/g, (group) => ` ${group}`);
}

/** Each gives a line from its residues, and the count of those before them. */
const STYLES: ((letters: string, before: number) => string)[] = [
  (letters) => letters,
  (letters, before) => String(before + 1).padStart(9) + grouped(letters),
  (letters, before) =>
    `    ${grouped(letters)}`.padEnd(70) + String(before + letters.length).padStart(10),
];

export function flatFile({ inputs, size }: Step): Buffer {
  const readerOf = (input: number): Reader => new Reader(item(inputs, input));
  const [layout, text, residues] = [readerOf(0), readerOf(1), readerOf(2)];
  const output = Buffer.alloc(size);
  let [filled, textLeft] = [0, item(inputs, 1).length];
  const write = (bytes: Buffer): void => {
    must(filled + bytes.length <= size, 'the lines do not fit their bytes');
    filled += bytes.copy(output, filled);
  };
  while (!layout.atEnd) {
    const textBytes = layout.varint();
    write(text.bytes(textBytes));
    textLeft -= textBytes;
    const [form, width, count, before] = [
      layout.varint(),
      layout.varint(),
      layout.varint(),
      layout.varint(),
    ];
    const style = item(STYLES, Math.floor(form / 2));
    must(
      width > 0 && width <= item(inputs, 2).length && before <= MAX_POSITION,
      'a run of lines is malformed',
    );
    for (let done = 0; done < count; done += width) {
      const letters = residues.bytes(Math.min(width, count - done)).toString('latin1');
      write(Buffer.from(style(letters, before + done) + (form % 2 ? '\r\n' : '\n'), 'latin1'));
    }
  }
  write(text.bytes(textLeft));
  residues.finish();
  return output.subarray(0, filled);
}
