const HEADER_WORDS = 6;
const SEGMENT_WORDS = 4;
const NEW_SEGMENT = 0;

export interface CopySegment {
  start: number;
  end: number;
  isNew: boolean;
  substitutions: number;
}

/** A view of the bytes that the `copy-table` step yields. docs/format/grammar.md has their layout. */
export class CopyTable {
  private readonly view: DataView;

  constructor(readonly bytes: Uint8Array) {
    this.view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
  }

  get textLength(): number {
    return this.word(2);
  }

  get substitutions(): number {
    return this.word(4);
  }

  get newBytes(): Uint8Array {
    return this.bytes.subarray(this.bytes.length - this.word(5));
  }

  /** The segments of new and of copied text, in order. */
  *segments(): Generator<CopySegment> {
    const segments = this.word(3);
    for (let index = 0; index < segments; index++) {
      const at = HEADER_WORDS + index * SEGMENT_WORDS;
      const isLast = index === segments - 1;
      const patchesEnd = isLast ? this.substitutions : this.word(at + SEGMENT_WORDS + 3);
      yield {
        start: this.word(at),
        end: isLast ? this.textLength : this.word(at + SEGMENT_WORDS),
        isNew: this.word(at + 1) === NEW_SEGMENT,
        substitutions: patchesEnd - this.word(at + 3),
      };
    }
  }

  private word(index: number): number {
    return this.view.getUint32(index * Uint32Array.BYTES_PER_ELEMENT, true);
  }
}
