// The scripts of docs/format/deflate.md.
import { Reader } from '../readers.js';
import { asCount, item, must } from '../refusal.js';
import { Corrections } from './corrections.js';
import {
  BitWriter,
  END_OF_BLOCK,
  FIXED_CODES,
  codedDistance,
  codedLength,
  type Coded,
} from './deflate.js';
import { LITERAL, MAX_DISTANCE, matchLength, type Matcher, type Token } from './matcher.js';
import { matcherOf, readHeader, type Header } from './script-header.js';
import { copyStatedTrees, writePredictedTrees, type TreeStyle } from './trees.js';

const KINDS = ['stored', 'fixed', 'zlib', 'stated', 'libdeflate', 'oldLibdeflate', 'isal'] as const;
const Flag = { last: 1, continued: 2, unfinished: 4 };
export const MAX_HISTORY = MAX_DISTANCE;

/** What lies between two restarts, after the history that its matcher sees. */
interface Stretch {
  start: number;
  end: number;
  window: Buffer;
  matcher: Matcher;
}

class Run {
  private readonly writer = new BitWriter();
  private readonly header: Header;
  private readonly corrections?: Corrections;
  private stretch: Stretch;
  /** How many tokens are as predicted before the next correction. */
  private gap = Infinity;

  constructor(
    private readonly script: Reader,
    private readonly window: Buffer,
    private position: number,
  ) {
    this.header = readHeader(script);
    const leadCount = asCount(script.varint(), 7);
    this.writer.put(script.varint(), leadCount);
    const count = this.header.isFirstForm ? 0 : script.varint();
    if (count > 0) this.corrections = new Corrections(count, script.sized(), window);
    this.gap = this.corrections?.gap() ?? Infinity;
    this.stretch = this.stretchOf(this.header.restarts?.first ?? window.length);
  }

  rebuild(): Buffer {
    while (!this.script.atEnd) this.writeBlock();
    must(this.position === this.window.length, 'a script leaves content unused');
    this.corrections?.finish();
    return this.writer.bytes();
  }

  private stretchOf(length: number): Stretch {
    const { position, header } = this;
    const { period = Infinity, carried = 0 } = header.restarts ?? {};
    const start = Math.max(0, position + length - period - carried);
    const window = this.window.subarray(start, position + length);
    const matcher = matcherOf(header.model, window, position - start);
    return { start, end: start + window.length, window, matcher };
  }

  private writeBlock(): void {
    const { script, writer, position } = this;
    const { isFirstForm, restarts } = this.header;
    const head = asCount(script.varint(), isFirstForm ? 7 : 63);
    const kinds = isFirstForm ? 4 : 8;
    const [kind, flags] = [item(KINDS, head % kinds), Math.floor(head / kinds)];
    must(flags <= Flag.last || kind === 'fixed' || kind === 'stated', 'a block cannot be partial');
    const count = script.varint() - (isFirstForm ? 0 : 1);

    if (restarts && position === this.stretch.end && position < this.window.length)
      this.stretch = this.stretchOf(restarts.period);
    this.stretch.matcher.startBlock?.(position - this.stretch.start);
    if (!(flags & Flag.continued)) {
      writer.put(flags & Flag.last, 1);
      writer.put(Math.min(head % kinds, 2), 2);
    }
    if (kind === 'stored') this.writeStored(count < 0 ? this.stretch.end - position : count);
    else this.writeTokens(kind, flags, count);
    if (flags & Flag.last && !(flags & Flag.unfinished))
      writer.put(script.varint(), writer.bitsToNextByte);
    if (flags & (Flag.last | Flag.unfinished)) script.finish();
  }

  private writeStored(count: number): void {
    const { writer } = this;
    const { start, window, matcher } = this.stretch;
    writer.put(this.script.varint(), writer.bitsToNextByte);
    writer.put(count, 16);
    writer.put(count ^ 0xffff, 16);
    matcher.skip?.(this.position - start, count);
    for (let done = 0; done < count; done++) writer.put(item(window, this.position++ - start), 8);
  }

  private writeTokens(kind: 'fixed' | 'stated' | TreeStyle, flags: number, count: number): void {
    const { writer } = this;
    const treeWriter = flags & Flag.continued ? new BitWriter() : writer;
    const given = kind === 'stated' ? copyStatedTrees(this.script, treeWriter) : FIXED_CODES;
    const literals: Coded[] = [];
    const distances: Coded[] = [];
    while (count < 0 ? this.position < this.stretch.end : literals.length < count) {
      if (this.header.isFirstForm && this.gap === Infinity)
        this.gap = asCount(this.script.varint(), count - literals.length);
      const byte = item(this.stretch.window, this.position - this.stretch.start);
      const token = this.nextToken();
      literals.push(token === LITERAL ? [byte, 0, 0] : codedLength(token.length));
      if (token !== LITERAL) distances.push(codedDistance(token.distance));
    }
    if (this.header.isFirstForm) this.gap = Infinity;
    if (!(flags & Flag.unfinished)) literals.push([END_OF_BLOCK, 0, 0]);

    const isGiven = kind === 'fixed' || kind === 'stated';
    const codes = isGiven ? given : writePredictedTrees(writer, kind, literals, distances);
    let matches = 0;
    for (const coded of literals) {
      codes.literals.write(writer, coded);
      if (coded[0] > END_OF_BLOCK) codes.distances.write(writer, item(distances, matches++));
    }
  }

  private nextToken(): Token {
    const { start, window, matcher } = this.stretch;
    const at = this.position - start;
    let token = matcher.predict(at);
    if (this.gap-- === 0) {
      token = this.corrections?.token(this.position, token) ?? this.firstFormCorrection();
      this.gap = this.corrections?.gap() ?? Infinity;
      const { length, distance } = token;
      const matches = distance <= MAX_DISTANCE && matchLength(window, at, distance) >= length;
      must(matches, 'a corrected match does not match');
      matcher.forget?.();
    }
    matcher.accept?.(at, token);
    this.position += token.length;
    return token;
  }

  private firstFormCorrection(): Token {
    const code = this.script.varint();
    return code === 0 ? LITERAL : { length: code + 2, distance: this.script.varint() + 1 };
  }
}

/** The deflate blocks of a window's bytes after its history. */
export function rebuildBlocks(script: Buffer, window: Buffer, historyBytes: number): Buffer {
  return new Run(new Reader(script), window, historyBytes).rebuild();
}
