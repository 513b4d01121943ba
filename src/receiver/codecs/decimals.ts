// docs/format/decimals.md
import { Reader, times } from '../readers.js';
import { item, must } from '../refusal.js';
import type { Step } from './step.js';

const [FIXED, TRIMMED, MANTISSA, EXPONENT, ESCAPE] = [1, 2, 3, 4, 8];

/** The characters before the point, and those after it. */
function halvesOf(integer: number, scale: number, style: number): [string, string] {
  const own = String(Math.abs(integer));
  const decimals = style === MANTISSA ? own.length - 1 : Math.max(scale, 0);
  const digits = own.padStart(decimals + 1, '0');
  const fraction = digits.slice(digits.length - decimals);
  return [
    (integer < 0 ? '-' : '') + digits.slice(0, digits.length - decimals),
    style === TRIMMED ? fraction.replace(/0+$/, '') : fraction,
  ];
}

export function decimals({ body, inputs, size }: Step): Buffer {
  must(body.length === 0, 'a decimals step has a body');
  const skeleton = new Reader(item(inputs, 0));
  const integers = new Reader(Buffer.concat(inputs.slice(1)));
  const point = String.fromCharCode(skeleton.byte());
  const [exponentDigits, columns] = [skeleton.byte(), skeleton.varint()];
  must(exponentDigits <= 3 && columns >= 1 && columns <= 16_384, 'a table is malformed');
  const formats = times(columns, () => ({
    scale: skeleton.bytes(1).readInt8(),
    width: skeleton.byte(),
  }));

  const output = Buffer.alloc(size);
  let filled = 0;
  const write = (text: string): void => {
    must(filled + text.length <= size, 'the text does not fit its bytes');
    filled += output.write(text, filled, 'latin1');
  };
  let [taken, integer, format] = [0, 0, { scale: 0, width: 0 }];
  while (!skeleton.atEnd) {
    const mark = skeleton.byte();
    if (mark >= ESCAPE) write(String.fromCharCode(mark === ESCAPE ? skeleton.byte() : mark));
    else if (mark === EXPONENT) {
      const exponent = String(Math.abs(integer)).length - 1 - format.scale;
      const digits = exponent === 0 ? '' : String(Math.abs(exponent));
      write((exponent < 0 ? '-' : '+') + digits.padStart(exponentDigits, '0'));
    } else {
      [integer, format] = [integers.bytes(4).readInt32LE(), item(formats, taken++ % columns)];
      if (mark < FIXED) continue;
      const [whole, fraction] = halvesOf(integer, format.scale, mark % 4);
      write(whole.padStart(mark > EXPONENT ? format.width : 0) + (fraction && point + fraction));
    }
  }
  return output.subarray(0, filled);
}
