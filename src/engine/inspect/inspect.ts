import type { Archive } from '../archive/archive.js';
import { ColdframeError } from '../base/errors.js';
import type { PathText } from '../base/path-text.js';
import { wrapperOfFormat } from '../wrappers/registry.js';
import { whyUnlike } from './changes.js';
import { listEvents } from './events.js';
import type { Side } from './file-pair.js';
import { GenomeView } from './genome.js';
import { findRange, findRegion, isRange } from './genome-region.js';
import { atOnce, withPauses } from './pause.js';
import { Prover } from './prove.js';
import { holdsReads } from './read-records.js';
import { readPage } from './reads.js';
import { Recording } from './recording.js';
import { Sections, drawSlice } from './sections.js';
import { ShownFiles } from './shown-files.js';
import { Stack } from './stack.js';
import { drawTraces } from './traces.js';
import type {
  BasePlace,
  BytePlace,
  ChannelValue,
  EventList,
  Overview,
  Proof,
  RecordPair,
  Section,
  SectionRequest,
  Viewer,
  VoxelPlace,
  VoxelValues,
} from './viewer.js';
import type {
  Comparison,
  ComparisonOptions,
  FileDescription,
  GenomeRecord,
  GenomeRegion,
  ReadPage,
  ReadRequest,
  SamplePlace,
  Sides,
  Slice,
  Trace,
  TraceRequest,
} from './views.js';

const MAX_HEX_BYTES = 1024 * 1024;

function whyNoView({ reason, unviewable, format }: Side): string {
  if (wrapperOfFormat(format)) return `It is stored as a ${format} file, not by its content.`;
  return (
    unviewable ?? reason ?? 'It is no recording, image or sequence file that Coldframe can read.'
  );
}

/** A file of an archive, beside the original on disk if its path is known. */
export class FileViewer implements Viewer {
  readonly #files: ShownFiles;
  readonly #stack?: Stack;
  /** Kept once listed, since that may read the whole file. */
  readonly #events = new WeakMap<Recording['facts'], EventList>();
  #sections?: Sections;
  #genomeView?: GenomeView;

  constructor(archive: Archive, path: PathText, originalPath: PathText | null, part?: string) {
    this.#files = new ShownFiles(archive, path, originalPath, part);
    this.#stack = Stack.of(this.#files);
  }

  describe(): FileDescription {
    const view = this.#view();
    return {
      ...this.#outline(),
      view: view?.kind === 'genome' ? { ...view, records: this.#genome.records } : view,
    };
  }

  overview(): Overview {
    const { opened, paths } = this.#files;
    const view = this.#view();
    const { side, problem } = opened.original();
    // Each slice of a volume says this for itself.
    const isBeside =
      view?.kind === 'recording'
        ? this.#originalRecording
        : !view || view.kind === 'volume' || this.#originalText;
    return {
      ...this.#outline(),
      view,
      noView: view ? null : whyNoView(opened.restored),
      originalProblem: side && !isBeside ? whyUnlike(opened.restored, side) : problem,
      files: paths,
    };
  }

  stamp(): string {
    return this.#files.stamp();
  }

  prove({ signal, onProgress }: ComparisonOptions = {}): Promise<Proof> {
    return withPauses(new Prover(this.#files, () => this.#genome).prove(onProgress), signal);
  }

  async compare(options?: ComparisonOptions): Promise<Comparison> {
    const {
      files,
      missingFiles,
      differingBytes,
      differingSamples,
      firstByte,
      firstSample,
      changes,
    } = await this.prove(options);
    const found = { files, missingFiles, differingBytes, differingSamples, firstByte, firstSample };
    return changes.length > 0 ? { ...found, changes } : found;
  }

  bytes(offset: number, length: number, path = this.#files.opened.path): Sides<Uint8Array> {
    const isRange = [offset, length].every((count) => Number.isSafeInteger(count) && count >= 0);
    if (!isRange || length > MAX_HEX_BYTES) {
      throw new ColdframeError('usage', `Ask for up to ${MAX_HEX_BYTES} bytes, at a whole offset.`);
    }
    const pair = this.#files.pair(path);
    // A copy, so that a message carries these bytes and not the buffer around them.
    const read = ({ source }: Side): Uint8Array => new Uint8Array(source.read(offset, length));
    const { side } = pair.original();
    return { restored: read(pair.restored), original: side && read(side) };
  }

  sizes(path: PathText): ReturnType<Viewer['sizes']> {
    const pair = this.#files.pair(path);
    const { side, problem } = pair.original();
    return {
      restored: pair.restored.source.size,
      original: side && side.source.size,
      originalProblem: problem,
    };
  }

  byteOf(place: SamplePlace): BytePlace {
    const {
      path,
      restored: { samples },
    } = this.#files.opened;
    if (place.kind === 'volume') return this.#volume.byteOf(place);
    if (place.kind === 'genome')
      return { path, offset: samples.storedAt(this.#genome.index.offsetOf(place)) };
    const recording = this.#recording;
    const channel = recording.signals[place.channel];
    // In a gap, the next sample is the nearest that is stored.
    const resumes = recording.spans.find(({ start }) => start > place.time)?.start ?? Infinity;
    const sample =
      channel && (recording.sampleAt(channel, place.time) ?? recording.sampleAt(channel, resumes));
    const position =
      channel && sample !== undefined
        ? recording.positionOf(channel, sample)
        : recording.records * recording.recordSamples;
    return { path, offset: samples.storedAt(recording.byteAt(position)) };
  }

  async traces(request: TraceRequest, signal?: AbortSignal): Promise<Trace[]> {
    return drawTraces(this.#recording, this.#originalRecording, request, signal);
  }

  valuesAt(time: number, channels: number[]): ChannelValue[] {
    const [restored, original] = [this.#recording, this.#originalRecording];
    const valueIn = (recording: Recording, index: number): number => {
      const channel = recording.signals[index];
      return channel ? recording.valueAt(channel, time) : NaN;
    };
    return channels.map((channel) => ({
      channel,
      restored: valueIn(restored, channel),
      original: original ? valueIn(original, channel) : null,
      originalUnit: original?.signals[channel]?.unit ?? '',
    }));
  }

  async events(signal?: AbortSignal): Promise<Sides<EventList>> {
    const listOf = async (recording: Recording): Promise<EventList> => {
      const list =
        this.#events.get(recording.facts) ?? (await withPauses(listEvents(recording), signal));
      this.#events.set(recording.facts, list);
      return list;
    };
    const original = this.#originalRecording;
    return {
      restored: await listOf(this.#recording),
      original: original ? await listOf(original) : null,
    };
  }

  slice(index: number): Slice {
    return atOnce(drawSlice(this.#volume.at(index)));
  }

  async section(
    request: SectionRequest,
    { signal, onProgress }: ComparisonOptions = {},
  ): Promise<Section> {
    this.#sections ??= new Sections(this.#volume);
    return withPauses(this.#sections.draw(request, onProgress), signal);
  }

  voxel(place: VoxelPlace): VoxelValues {
    return this.#volume.voxel(place);
  }

  records(): RecordPair[] {
    return this.#genome.pairs(this.#originalText);
  }

  bases(region: GenomeRegion): Sides<string> {
    return this.#genome.bases(region, this.#originalText);
  }

  reads(request: ReadRequest): ReadPage {
    const { restored, path } = this.#files.opened;
    if (!holdsReads(restored.format))
      throw new ColdframeError('usage', `${path} has no reads to show.`);
    return readPage(restored.format, restored.samples, this.#originalText, request);
  }

  region(text: string, shown: number): GenomeRegion {
    // A position may lie among the bases that only the longer side has.
    const records = this.records().map(({ restored, original }) => ({
      ...((restored ?? original) as GenomeRecord),
      length: Math.max(restored?.length ?? 0, original?.length ?? 0),
    }));
    const isBare = isRange(text) && !records.some(({ name }) => name === text);
    const record = isBare && records[shown];
    return record
      ? { record: shown, ...findRange(record, text) }
      : findRegion(records, text, 'This file');
  }

  async findBases(bases: string, from: BasePlace, signal?: AbortSignal): Promise<BasePlace | null> {
    const found = await withPauses(this.#genome.find(bases, from), signal);
    return found && { kind: 'genome', ...found };
  }

  newShares(region: GenomeRegion, bins: number): Float32Array {
    return this.#genome.newShares(region, bins);
  }

  /** Of sequences or reads, if the original has the same format. */
  get #originalText(): Side['samples'] | null {
    const { opened } = this.#files;
    const { side } = opened.original();
    return side?.format === opened.restored.format ? side.samples : null;
  }

  get #genome(): GenomeView {
    const { archive, opened } = this.#files;
    const { isIndirect, format, samples } = opened.restored;
    const member = isIndirect && format === 'FASTA' ? samples : undefined;
    return (this.#genomeView ??= new GenomeView(archive, archive.file(opened.path), member));
  }

  get #recording(): Recording {
    const { restored, path } = this.#files.opened;
    const recording = Recording.of(restored);
    if (!recording) throw new ColdframeError('usage', `${path} has no signal to show.`);
    return recording;
  }

  get #originalRecording(): Recording | undefined {
    const original = Recording.of(this.#files.opened.original().side);
    return original?.isTimedLike(this.#recording) ? original : undefined;
  }

  get #volume(): Stack {
    if (this.#stack) return this.#stack;
    throw new ColdframeError('usage', `${this.#files.opened.path} has no slice to show.`);
  }

  #outline(): Omit<FileDescription, 'view'> {
    const { path, restored, unzipped } = this.#files.opened;
    const { kind, fileFormat: format, source, part, parts } = restored;
    const summary = [restored.format !== format && restored.format, restored.summary]
      .filter(Boolean)
      .join(', ');
    const originalBytes = this.#files.opened.original().side?.source.size ?? null;
    return {
      path,
      bytes: source.size,
      kind,
      format,
      summary,
      unzipped,
      originalBytes,
      part,
      parts,
    };
  }

  #view(): Overview['view'] {
    const { restored } = this.#files.opened;
    if (restored.format === 'FASTA') return { kind: 'genome' };
    if (holdsReads(restored.format)) return { kind: 'reads' };
    return this.#stack?.describe() ?? Recording.of(restored)?.describe() ?? null;
  }
}
