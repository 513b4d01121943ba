// The scripts of docs/format/gzip.md.
import { Reader } from '../readers.js';
import { item, must } from '../refusal.js';
import { BitWriter, END_OF_BLOCK, FIXED_CODES, codedDistance, codedLength } from './deflate.js';
import type { Coded } from './deflate.js';
import { LITERAL, MAX_MATCH, Matcher, type Token } from './matcher.js';
import { copyStatedTrees, writePredictedTrees } from './trees.js';

const Kind = { stored: 0, fixed: 1, predicted: 2, stated: 3 };
export const MAX_HISTORY = 32_768;

class Run {
  private readonly writer = new BitWriter();
  private readonly matcher: Matcher;

  constructor(
    private readonly script: Reader,
    private readonly window: Buffer,
    private position: number,
  ) {
    const [level, hashBits, leadCount] = [script.varint(), script.varint(), script.varint()];
    must((hashBits === 15 || hashBits === 16) && leadCount < 8, 'a script starts badly');
    this.matcher = new Matcher(window, level, hashBits);
    this.writer.put(script.varint(), leadCount);
  }

  rebuild(): Buffer {
    const { script, writer } = this;
    while (!script.atEnd) {
      const [head, count] = [script.varint(), script.varint()];
      const [kind, last] = [head % 4, Math.floor(head / 4)];
      writer.put(last, 1);
      writer.put(Math.min(kind, Kind.predicted), 2);
      if (kind === Kind.stored) this.writeStored(count);
      else this.writeTokens(kind, count);
      if (last) {
        writer.put(script.varint(), writer.bitsToNextByte);
        script.finish();
      }
    }
    must(this.position === this.window.length, 'a script leaves content unused');
    return writer.bytes();
  }

  private writeStored(count: number): void {
    const { writer } = this;
    writer.put(this.script.varint(), writer.bitsToNextByte);
    writer.put(count, 16);
    writer.put(count ^ 0xffff, 16);
    for (let done = 0; done < count; done++) writer.put(item(this.window, this.position++), 8);
    this.matcher.deferred = undefined;
  }

  private writeTokens(kind: number, count: number): void {
    const { writer } = this;
    const stated = kind === Kind.stated ? copyStatedTrees(this.script, writer) : undefined;
    const literals: Coded[] = [];
    const distances: Coded[] = [];
    for (const token of this.tokens(count)) {
      const byte = item(this.window, this.position);
      literals.push(token === LITERAL ? [byte, 0, 0] : codedLength(token.length));
      if (token !== LITERAL) distances.push(codedDistance(token.distance));
      this.matcher.pass(this.position, token);
      this.position += token.length;
    }
    literals.push([END_OF_BLOCK, 0, 0]);

    const codes =
      kind === Kind.fixed
        ? FIXED_CODES
        : (stated ?? writePredictedTrees(writer, literals, distances));
    let matches = 0;
    for (const coded of literals) {
      codes.literals.write(writer, coded);
      if (coded[0] > END_OF_BLOCK) codes.distances.write(writer, item(distances, matches++));
    }
  }

  /** The caller advances the position past each one. */
  private *tokens(count: number): Generator<Token> {
    for (let left = count; left > 0; left--) {
      const predicted = this.script.varint();
      must(predicted <= left, 'a step has too many tokens');
      for (let done = 0; done < predicted; done++) yield this.matcher.predict(this.position);
      left -= predicted;
      if (left > 0) yield this.correction();
    }
  }

  private correction(): Token {
    const { script, matcher, position } = this;
    matcher.deferred = undefined;
    const code = script.varint();
    if (code === 0) return LITERAL;
    const [length, distance] = [code + 2, script.varint() + 1];
    const inside =
      length <= Math.min(MAX_MATCH, this.window.length - position) &&
      distance <= Math.min(MAX_HISTORY, position);
    const matches = inside && matcher.matchLength(position - distance, position, length) === length;
    must(matches, 'a corrected match does not match');
    return { length, distance };
  }
}

/** The deflate blocks of a window's bytes after its history. */
export function rebuildBlocks(script: Buffer, window: Buffer, historyBytes: number): Buffer {
  return new Run(new Reader(script), window, historyBytes).rebuild();
}
