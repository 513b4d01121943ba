import type { FileEntry } from '../../archive/catalog/entry.js';
import type { Extent } from '../../archive/catalog/extent.js';
import { outerContent, type Form, type Wrapping } from '../../archive/catalog/wrapping.js';
import type { Cost, FileTally } from '../../codecs/file-tally.js';
import type { FileReport } from '../../reports.js';
import { wrapperNamed } from '../../wrappers/registry.js';
import type { Input } from '../scan/input.js';

/** A file whose streams' contents are packed in its place, and the tally of its recipes. */
export class UnwrappedFile {
  /** Set if the file is itself one stream. */
  wrapping?: Wrapping;
  /** Set if it, or its content, has streams inside. `form` is what those are rebuilt to. */
  expansion?: { form: Form; layers: { contentBytes: number; recipe: Extent[] }[] };
  private readonly cost = { payloadBytes: 0, otherBytes: 0, encodeMs: 0, recoveryMs: 0 };
  private readonly warnings: string[] = [];

  constructor(
    readonly file: Input,
    /** Of what is packed. */
    readonly sha256: string,
  ) {}

  /** The file's entry, given the one that what is packed would have as a file of its own. */
  entryAround(inner: FileEntry): FileEntry {
    const { wrapping, expansion, sha256, cost } = this;
    let content = { ...inner.content };
    if (expansion)
      content = { ...content, ...expansion.form, expansion: { sha256, layers: expansion.layers } };
    if (wrapping) content = outerContent(content, wrapping);
    content.payloadBytes += Math.round(cost.payloadBytes);
    content.otherBytes += Math.round(cost.otherBytes);
    if (content.coding?.encodeMs != null) content.coding.encodeMs += cost.encodeMs;
    if (wrapping?.kept !== 'content') return { ...inner, content };
    const path = wrapperNamed(wrapping.wrapper).contentName(inner.path);
    return { ...inner, path, hardLink: undefined, content };
  }

  /** Adds the recipes' times and warnings to those of the content. */
  reportAround(inner: FileReport): FileReport {
    return {
      ...inner,
      encodeMs: (inner.encodeMs ?? 0) + this.cost.encodeMs,
      recoveryMs: (inner.recoveryMs ?? 0) + this.cost.recoveryMs,
      warnings: [...inner.warnings, ...this.warnings],
    };
  }

  charge({ payloadBytes = 0, otherBytes = 0, encodeMs = 0, recoveryMs = 0 }: Partial<Cost>): void {
    this.cost.payloadBytes += payloadBytes;
    this.cost.otherBytes += otherBytes;
    this.cost.encodeMs += encodeMs;
    this.cost.recoveryMs += recoveryMs;
  }

  /** Fills in a recipe's extents. Its pieces share one group, so they are placed in order. */
  tallyOf(recipe: Extent[]): FileTally {
    return {
      place: ({ frame, frameOffset, length }) => void recipe.push([frame, frameOffset, length]),
      charge: (cost) => this.charge(cost),
      warn: (message) => void this.warnings.push(message),
      // The file's mode and figures are those of its content.
      explain: () => undefined,
      measure: () => undefined,
    };
  }
}
