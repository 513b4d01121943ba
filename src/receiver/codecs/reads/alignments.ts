// The alignments of docs/format/reads-records.md.
import { item, must } from '../../refusal.js';
import type { RangeDecoder } from '../range-decoder.js';
import { COUNT_BITS, differences, repeats } from './numbers.js';
import { CIGAR_LETTERS, Flag, takesBases, type Alignment, type Place } from './read.js';
import { TextKind, type Texts } from './text.js';

const CIGAR_END = 15;
const MAX_KEYS = 254;
const NO_POSITION = 2 ** 32 - 1;

export class Alignments {
  private readonly models;
  private readonly keys = [{ key: '', lastLine: '' }];
  private last = { reference: 0, position: 0, mappingQuality: 0 };
  private lastFar = 0;
  private operations = 0;
  private tags = 0;

  constructor(
    private readonly decoder: RangeDecoder,
    private readonly texts: Texts,
    private readonly size: number,
  ) {
    this.models = {
      lowFlag: decoder.trees(8),
      highFlag: decoder.trees(8),
      mirrorsMate: decoder.bits(),
      reference: differences(decoder),
      position: differences(decoder),
      isNextNear: decoder.bits(),
      nextReference: differences(decoder),
      nextPosition: differences(decoder),
      templateLength: differences(decoder),
      mappingQuality: decoder.trees(8),
      binChange: repeats(decoder),
      kind: decoder.trees(4),
      takesRest: decoder.bits(),
      operationLength: decoder.numbers(COUNT_BITS),
      key: decoder.trees(8),
      isBytes: decoder.bits(),
      isPerBase: decoder.bits(),
      valueLength: decoder.numbers(4),
    };
  }

  next(bases: number, mate?: Alignment): Alignment {
    const { models, last } = this;
    const low = models.lowFlag(mate ? 1 + ((mate.flag >> 4) & 15) : 0);
    const flag = low + 256 * models.highFlag(mate ? (mate.flag & Flag.duplicate ? 2 : 1) : 0);
    const alignment = {
      flag,
      ...this.place(flag, mate),
      mappingQuality: models.mappingQuality(Math.min(last.mappingQuality >> 4, 3), bases === 0),
      binChange: models.binChange(0),
      cigar: this.cigar(bases),
      tags: this.tagList(bases),
    };
    return (this.last = alignment);
  }

  private place(flag: number, mate?: Alignment): Place {
    const { models, last } = this;
    if (mate && models.mirrorsMate()) {
      return {
        reference: mate.nextReference,
        position: mate.nextPosition,
        nextReference: mate.reference,
        nextPosition: mate.position,
        templateLength: -mate.templateLength >>> 0,
      };
    }
    const reference = models.reference(last.reference);
    const isSame = reference === last.reference;
    const position = models.position(isSame ? last.position : 0, isSame);
    const isNear = models.isNextNear(flag & 15);
    const context = isNear ? (flag & Flag.reverse) !== 0 : 2;
    const nextReference = isNear ? reference : (this.lastFar = models.nextReference(this.lastFar));
    const nextPosition = models.nextPosition(isNear ? position : NO_POSITION, context);
    const templateLength = models.templateLength(isNear ? nextPosition - position : 0, context);
    return { reference, position, nextReference, nextPosition, templateLength };
  }

  private cigar(bases: number): Alignment['cigar'] {
    const { models } = this;
    const cigar: Alignment['cigar'] = [];
    for (let recent = 0xff; ;) {
      const kind = models.kind(bases === 0, recent);
      if (kind === CIGAR_END) return cigar;
      const letter = CIGAR_LETTERS[kind];
      must(letter && ++this.operations <= this.size / 2, 'a CIGAR is malformed');
      const mayTakeRest = bases > 0 && takesBases(letter);
      const length =
        mayTakeRest && models.takesRest(kind, Math.min(cigar.length, 3))
          ? bases
          : models.operationLength(kind, cigar.length === 0);
      if (mayTakeRest) bases = Math.max(bases - length, 0);
      recent = (16 * recent + kind) & 0xff;
      cigar.push({ letter, length: length % 2 ** 28 });
    }
  }

  private tagList(bases: number): Alignment['tags'] {
    const { models, keys } = this;
    const tags: Alignment['tags'] = [];
    for (let number = models.key(0); number > 0; number = models.key(number)) {
      must(number <= MAX_KEYS && ++this.tags <= this.size / 4, 'reads have too many tags');
      if (number === keys.length) {
        const key = Buffer.alloc(3);
        key.writeUIntLE(this.decoder.plain(24), 0, key.length);
        keys.push({ key: key.toString('latin1'), lastLine: '' });
      }
      const known = item(keys, number);
      const kind = TextKind.tag + number;
      let value: string;
      if (models.isBytes(number)) {
        const length = models.isPerBase(number) ? bases : models.valueLength(number);
        must(length <= this.size, 'a tag is too long');
        value = this.texts.bytes(kind, length);
      } else value = known.lastLine = this.texts.line(kind, known.lastLine, this.texts.lastNumber);
      tags.push({ key: known.key, value });
    }
    return tags;
  }
}
