import type { Archive } from '../archive/archive.js';
import type { FileEntry } from '../archive/catalog/entry.js';
import type { Extent } from '../archive/catalog/extent.js';
import { ColdframeError } from '../base/errors.js';
import { contentIn, unopenedWrapper } from '../files/content.js';
import { recognise } from '../formats/recognise.js';
import type { ByteSource, Probe } from '../layout/byte-source.js';
import {
  GenomeIndex,
  type GenomePlace,
  type GenomeRecord,
  type GenomeRegion,
} from './genome-index.js';
import { NEW_MARK, SHARED_MARK, outline, sharingOutline } from './genome-outline.js';
import { PairedRecords } from './genome-pairs.js';
import { asFasta, findRegion } from './genome-region.js';
import type { Steps } from './pause.js';
import type { RecordPair } from './viewer.js';
import type { Sides } from './views.js';

/** The most residues or bins that one request may ask to have in memory. */
const MOST_SHOWN = 16 * 1024 * 1024;

function requireShowable(count: number): void {
  if (!(Number.isInteger(count) && count >= 0 && count <= MOST_SHOWN)) {
    throw new ColdframeError('usage', `At most ${MOST_SHOWN} bases can be shown at once.`);
  }
}

function requireFasta(content: Probe, entry: FileEntry): Probe {
  const { format } = unopenedWrapper(entry) ? recognise(content) : entry.content;
  if (format !== 'FASTA') throw new ColdframeError('usage', `${entry.path} is not a FASTA file.`);
  return content;
}

/** A FASTA file in an archive. Only the frames that hold a region's bases are expanded. */
export class GenomeView {
  readonly records: GenomeRecord[];
  readonly index: GenomeIndex;
  private unpaired?: RecordPair[];
  private paired?: PairedRecords;
  /** Undefined for a member, and for a wrapped file that was stored whole. */
  private readonly extents?: Extent[];

  constructor(
    private readonly archive: Archive,
    private readonly entry: FileEntry,
    /** A FASTA file inside that one, to be shown in its place. */
    member?: ByteSource,
  ) {
    this.extents = member || unopenedWrapper(entry) ? undefined : entry.content.extents;
    const content = member ?? requireFasta(contentIn(archive, entry), entry);
    this.index = new GenomeIndex(content, this.extents && outline(archive, this.extents));
    this.records = this.index.records;
  }

  /** NAME:START-END, as `samtools faidx` prints it. */
  region(text: string): Generator<Uint8Array> {
    const region = findRegion(this.records, text, this.entry.path);
    return asFasta(text, this.index.residues(region));
  }

  /** The records beside the original's, which has an index of its own. */
  beside(source: ByteSource): PairedRecords {
    if (this.paired?.source !== source) this.paired = new PairedRecords(this.index, source);
    return this.paired;
  }

  pairs(source: ByteSource | null): RecordPair[] {
    if (source) return this.beside(source).pairs;
    return (this.unpaired ??= this.records.map((restored) => ({ restored, original: null })));
  }

  bases(region: GenomeRegion, source: ByteSource | null): Sides<string> {
    requireShowable(region.end - region.start);
    const restored = [...this.index.residues(region)].join('');
    return { restored, original: source && this.beside(source).originalBases(region) };
  }

  *find(bases: string, from: GenomePlace): Steps<GenomePlace | null> {
    const wanted = bases.toUpperCase();
    const count = this.records.length;
    // The first record comes round again at the end, for the part of it before `from`.
    for (let turn = 0; turn <= count; turn++) {
      const record = (from.record + turn) % count;
      let position = turn === 0 ? from.position : 0;
      let text = '';
      for (const piece of this.index.residues({ record, start: position, end: Infinity })) {
        text += piece.toUpperCase();
        const at = text.indexOf(wanted);
        if (at >= 0) return { record, position: position + at };
        const passed = Math.max(0, text.length - wanted.length + 1);
        [text, position] = [text.slice(passed), position + passed];
        yield;
      }
    }
    return null;
  }

  /**
   * For equal parts of a region, the share of the bases that are new; the rest were copied. NaN
   * where a part has no bases that the grammar coded, as in a run of N.
   */
  newShares(region: GenomeRegion, bins: number): Float32Array {
    requireShowable(bins);
    if (!this.extents) return new Float32Array(bins).fill(NaN);
    const fresh = new Float64Array(bins);
    const marked = new Float64Array(bins);
    const length = region.end - region.start;
    const startOf = (bin: number): number => Math.ceil((bin * length) / bins);
    const source = sharingOutline(this.archive, this.extents);
    let position = 0;
    for (const piece of this.index.residues(region, source)) {
      const marks = new RegExp(`${NEW_MARK}+|${SHARED_MARK}+`, 'g');
      for (const { 0: run, index } of piece.toUpperCase().matchAll(marks)) {
        const start = position + index;
        const end = start + run.length;
        for (let bin = Math.floor((start * bins) / length); startOf(bin) < end; bin++) {
          const count = Math.min(end, startOf(bin + 1)) - Math.max(start, startOf(bin));
          marked[bin] = (marked[bin] ?? 0) + count;
          if (run.startsWith(NEW_MARK)) fresh[bin] = (fresh[bin] ?? 0) + count;
        }
      }
      position += piece.length;
    }
    return Float32Array.from(fresh, (count, bin) => count / (marked[bin] ?? 0));
  }
}
