// The filter `lzw` of docs/format/lzw.md.
import { Reader, bitLength } from '../readers.js';
import { item, must } from '../refusal.js';
import type { Rebuild } from './filter.js';

const [CLEAR, END, FIRST_ENTRY, STOP] = [256, 257, 258, 4096];
const CHECK_GAP = 10_000;
const WIDENING_COUNTS = [254, 766, 1790];

class Bits {
  readonly bytes: number[] = [];
  free = 0;

  constructor(
    private readonly isOld: boolean,
    private readonly mostBytes: number,
  ) {}

  put(value: number, width: number): void {
    must(value < 2 ** width, 'a value does not fit');
    for (let done = 0; done < width; done++) {
      if (this.free === 0) this.bytes.push(0);
      this.free = (this.free + 7) % 8;
      const bit = (value >> (this.isOld ? done : width - 1 - done)) & 1;
      this.bytes.push((this.bytes.pop() ?? 0) | (bit << (this.isOld ? 7 - this.free : this.free)));
    }
    must(this.bytes.length <= this.mostBytes, 'a chunk is too long');
  }
}

class Model {
  position = 0;
  count = 0;
  private isClearDue = true;
  private entries: Buffer[] = [];
  /** The lowest code that extends each code by each byte. */
  private readonly extensions = new Map<number, number>();
  private readonly watch = { base: 0, bits: 0, ratio: 0, checkpoint: CHECK_GAP };

  constructor(
    private readonly content: Buffer,
    private readonly fullTable: number,
    private readonly watchesRatio: boolean,
  ) {}

  predict(): number {
    if (this.isClearDue) return CLEAR;
    let code = this.content[this.position] ?? END;
    for (let at = this.position + 1; at < this.content.length; at++) {
      const longer = this.extensions.get(256 * code + item(this.content, at));
      if (longer === undefined) break;
      code = longer;
    }
    return code;
  }

  passClear(width: number): void {
    [this.count, this.isClearDue, this.entries] = [0, false, []];
    this.extensions.clear();
    const base = this.position === 0 ? 0 : this.position + 1;
    Object.assign(this.watch, { base, bits: width, ratio: 0 });
  }

  passString(code: number, width: number): void {
    const { content, position: start } = this;
    const string = code < CLEAR ? Buffer.of(code) : item(this.entries, code - FIRST_ENTRY);
    this.position += string.length;
    must(string.equals(content.subarray(start, this.position)), 'a code does not match');
    const next = content[this.position];
    const entry = FIRST_ENTRY + this.count++;
    if (next !== undefined && entry < STOP) {
      this.entries.push(content.subarray(start, this.position + 1));
      if (!this.extensions.has(256 * code + next)) this.extensions.set(256 * code + next, entry);
    }
    this.watch.bits += width;
    const checks = this.watchesRatio && next !== undefined && !WIDENING_COUNTS.includes(this.count);
    this.isClearDue = this.count === this.fullTable || (checks && this.ratioHasStalled());
  }

  private ratioHasStalled(): boolean {
    const { watch } = this;
    const bytes = this.position + 1 - watch.base;
    if (bytes < watch.checkpoint) return false;
    watch.checkpoint = bytes + CHECK_GAP;
    const before = watch.ratio;
    watch.ratio = Math.floor(
      bytes < 2 ** 23
        ? (256 * bytes) / watch.bits
        : bytes / Math.max(1, Math.floor(watch.bits / 256)),
    );
    return watch.ratio <= before;
  }
}

/** The caller has the model pass each one. */
function* codes(recipe: Reader, model: Model): Generator<number> {
  while (!recipe.atEnd) {
    for (let left = recipe.varint(); left > 0; left--) {
      const code = model.predict();
      must(code !== END, 'a correction comes after the end');
      yield code;
    }
    yield recipe.varint();
  }
  for (;;) yield model.predict();
}

export const lzw: Rebuild = (content, _, recipeBytes, mostBytes) => {
  const recipe = new Reader(recipeBytes);
  const [flags, fullTable, padding] = [recipe.varint(), recipe.varint(), recipe.varint()];
  const tail = recipe.sized();
  must(flags < 4 && fullTable < 2 ** 32, 'a recipe starts badly');
  const oldForm = flags % 2;
  const model = new Model(content, fullTable, flags >= 2);
  const bits = new Bits(oldForm === 1, mostBytes - tail.length);
  for (const code of codes(recipe, model)) {
    if (code === STOP) break;
    const width = Math.min(12, bitLength(FIRST_ENTRY + model.count - oldForm));
    bits.put(code, width);
    if (code === END) break;
    if (code === CLEAR) model.passClear(width);
    else model.passString(code, width);
  }
  recipe.finish();
  must(model.position === content.length, 'a recipe leaves content unused');
  bits.put(padding, bits.free);
  return Buffer.concat([Buffer.from(bits.bytes), tail]);
};
