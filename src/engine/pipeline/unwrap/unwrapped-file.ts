import type { FileEntry } from '../../archive/catalog/entry.js';
import { outerContent, type Wrapping } from '../../archive/catalog/wrapping.js';
import type { Cost, FileTally, Placement } from '../../codecs/file-tally.js';
import type { FileReport } from '../../reports.js';
import type { Wrapper } from '../../wrappers/wrapper.js';
import type { Input } from '../scan/input.js';

/** A wrapped file whose content is packed in its place, and the tally of its recipe. */
export class UnwrappedFile implements FileTally {
  readonly wrapping: Wrapping;
  private readonly cost = { payloadBytes: 0, otherBytes: 0, encodeMs: 0, recoveryMs: 0 };
  private readonly warnings: string[] = [];

  constructor(
    readonly wrapper: Wrapper,
    readonly file: Input,
    found: Pick<Wrapping, 'wrappedSha256' | 'contentBytes' | 'contentSha256'>,
    /** The costs of its recipe. Without one, only its content is kept. */
    spans?: Partial<Cost>[],
  ) {
    const { wrappedSha256, contentBytes, contentSha256 } = found;
    this.wrapping = {
      wrapper: wrapper.name,
      kept: spans ? 'exact' : 'content',
      wrappedBytes: file.size,
      wrappedSha256,
      contentBytes,
      contentSha256,
      recipe: [],
    };
    for (const span of spans ?? []) this.charge(span);
  }

  /** The file's entry, given the one that its content would have as a file of its own. */
  entryAround(inner: FileEntry): FileEntry {
    const content = outerContent(inner.content, this.wrapping);
    content.payloadBytes += Math.round(this.cost.payloadBytes);
    content.otherBytes += Math.round(this.cost.otherBytes);
    if (content.coding?.encodeMs != null) content.coding.encodeMs += this.cost.encodeMs;
    if (this.wrapping.kept === 'exact') return { ...inner, content };
    return { ...inner, path: this.wrapper.contentName(inner.path), hardLink: undefined, content };
  }

  /** Adds the recipe's times and warnings to those of the content. */
  reportAround(inner: FileReport): FileReport {
    return {
      ...inner,
      encodeMs: (inner.encodeMs ?? 0) + this.cost.encodeMs,
      recoveryMs: (inner.recoveryMs ?? 0) + this.cost.recoveryMs,
      warnings: [...inner.warnings, ...this.warnings],
    };
  }

  /** The pieces of a recipe share one group, so they are placed in order. */
  place({ frame, frameOffset, length }: Placement): void {
    this.wrapping.recipe.push([frame, frameOffset, length]);
  }

  charge({ payloadBytes = 0, otherBytes = 0, encodeMs = 0, recoveryMs = 0 }: Partial<Cost>): void {
    this.cost.payloadBytes += payloadBytes;
    this.cost.otherBytes += otherBytes;
    this.cost.encodeMs += encodeMs;
    this.cost.recoveryMs += recoveryMs;
  }

  warn(message: string): void {
    this.warnings.push(message);
  }

  explain(): void {
    // The file's mode is that of its content.
  }

  measure(): void {
    // So are its figures.
  }
}
