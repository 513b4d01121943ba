// The texts of docs/format/reads.md. They are held as Latin-1 strings.
import { times } from '../../readers.js';
import { must } from '../../refusal.js';
import type { RangeDecoder } from '../range-decoder.js';
import { COUNT_BITS, differences } from './numbers.js';
import { Pace, SYMBOLS, Weights, type SymbolDecoder } from './symbols.js';

export const TextKind = { name: 0, mateName: 1, comment: 2, reference: 3, tag: 4 } as const;

const Step = { spelled: 0, number: 1, difference: 2, hint: 3, same: 4 } as const;
const FIELDS = 32;
const COLUMNS = 509;
const LEAST_SHIFT = 5;
const ROW_BITS = 15;
const MAX_DIGITS = 9;
const FIELD = /[A-Za-z\d]*[^A-Za-z\d]/g;
const HEX_FIELD = /^[\da-f]{4,16}$/;
const FIELD_END = /[^A-Za-z\d]/;

const columnOf = (kind: number, field: number): number =>
  (kind * FIELDS + Math.min(field, FIELDS - 1)) % COLUMNS;

function lastDigits(field: string): string {
  return /\d*$/.exec(field.slice(-1 - MAX_DIGITS, -1))?.[0] ?? '';
}

function renumbered(field: string, value: number): string {
  const digits = lastDigits(field);
  const text = String(value).padStart(digits.startsWith('0') ? digits.length : 0, '0');
  return field.slice(0, -1 - digits.length) + text + field.slice(-1);
}

export class Texts {
  lastNumber = 0;
  private readonly models;
  private readonly weights = new Weights(2 ** ROW_BITS);
  private readonly paces: Pace[] = [];
  private readonly lastSteps: number[] = [];

  constructor(
    decoder: RangeDecoder,
    private readonly symbols: SymbolDecoder,
    private room: number,
  ) {
    this.models = {
      isSame: decoder.bits(),
      step: decoder.trees(2),
      isHex: decoder.bits(),
      hexDigit: decoder.trees(4),
      number: decoder.numbers(COUNT_BITS),
      difference: differences(decoder),
    };
  }

  line(kind: number, earlier: string, hint: number): string {
    const above = `${earlier}\n`.match(FIELD) ?? [];
    const fields: string[] = [];
    for (let step: number = Step.same; !fields.at(-1)?.endsWith('\n');) {
      const column = columnOf(kind, fields.length);
      const before = above[fields.length] ?? '\n';
      const digits = lastDigits(before);
      const last = this.lastSteps[column] ?? Step.same;
      if (this.models.isSame(column, 5 * last + step)) step = Step.same;
      else step = digits ? this.models.step(column, last) : Step.spelled;
      this.lastSteps[column] = step;
      if (step === Step.spelled) {
        const isHex = HEX_FIELD.test(before.slice(0, -1)) && this.models.isHex(column);
        fields.push(isHex ? this.hex(column, before) : this.spell(column, before));
        continue;
      }
      if (digits) this.lastNumber = this.numberBy(step, column, Number(digits), hint);
      const field = step === Step.same ? before : renumbered(before, this.lastNumber);
      this.use(field.length);
      fields.push(field);
    }
    return fields.join('').slice(0, -1);
  }

  bytes(kind: number, count: number): string {
    this.use(1);
    return this.spell(columnOf(kind, FIELDS - 1), '', count);
  }

  private numberBy(step: number, column: number, before: number, hint: number): number {
    if (step === Step.number) return this.models.number(column);
    if (step === Step.difference) return this.models.difference(before, column);
    return step === Step.hint ? hint : before;
  }

  private hex(column: number, before: string): string {
    this.use(before.length);
    const digits = times(before.length - 1, (index) => this.models.hexDigit(column, index));
    return digits.map((digit) => digit.toString(16)).join('') + before.slice(-1);
  }

  /** Without a count, it ends with the field. */
  private spell(column: number, before: string, count?: number): string {
    let [text, recent, prefix] = ['', 0, 0];
    for (let index = 0; index !== count; index++) {
      this.use(1);
      const above = before.charCodeAt(index) || 0;
      const contexts = [Math.min(index, 255), recent & 0xff, recent & 0xffff, above, prefix];
      const high = this.nibble(column, contexts, SYMBOLS);
      const byte = 16 * high + this.nibble(column, contexts, high);
      const character = String.fromCharCode(byte);
      text += character;
      recent = (recent << 8) | byte;
      prefix = index < 16 ? (Math.imul(prefix, 773) + byte + 1) | 0 : recent & 0xffffff;
      if (count === undefined && FIELD_END.test(character)) break;
    }
    return text;
  }

  private nibble(column: number, contexts: number[], high: number): number {
    const rows = contexts.map((context, index) => {
      const key = (Math.imul(context, 0x2c9277b5) + 256 * column + 8 * high + index) >>> 0;
      return Math.imul(key ^ (key >>> 15), 0x9e3779b1) >>> (32 - ROW_BITS);
    });
    const pace = (this.paces[column] ??= new Pace(LEAST_SHIFT));
    pace.advance();
    const shares = this.weights.shares(rows);
    const nibble = this.symbols.decode(shares);
    this.weights.learn(rows, shares, nibble, pace);
    return nibble;
  }

  private use(bytes: number): void {
    must((this.room -= bytes) >= 0, 'reads have too much text');
  }
}
