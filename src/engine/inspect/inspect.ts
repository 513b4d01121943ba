import { basename, dirname, join } from 'node:path';
import type { Archive } from '../archive/archive.js';
import { isFile, type FileEntry } from '../archive/entry.js';
import { ColdframeError } from '../errors.js';
import { nameOf, parentOf } from '../path-text.js';
import type { PathText } from '../reports.js';
import { compareFile, type ChunkComparison } from './compare-file.js';
import { FilePair, type Side } from './file-pair.js';
import { GenomeView } from './genome.js';
import { pause } from './pause.js';
import { Recording } from './recording.js';
import { drawSlice } from './slices.js';
import { drawTraces } from './traces.js';
import type {
  ComparisonOptions,
  Comparison,
  FileDescription,
  GenomeRegion,
  Inspector,
  SamplePlace,
  Sides,
  Slice,
  Trace,
  TraceRequest,
} from './views.js';
import { Volume } from './volume.js';

const MAX_HEX_BYTES = 1024 * 1024;

/** The slices of a file's series in order of position, from the catalog alone; or just that file. */
function seriesOf(archive: Archive, file: FileEntry): FileEntry[] {
  const { series } = file.content;
  if (series === null) return [file];
  const folder = parentOf(file.path);
  return [...archive.catalog.entries(folder || undefined)]
    .filter(isFile)
    .filter(({ path, content }) => content.series === series && parentOf(path) === folder)
    .sort((a, b) => (a.content.position ?? 0) - (b.content.position ?? 0));
}

class FileInspector implements Inspector {
  readonly #opened: FilePair;
  readonly #files: FileEntry[];
  #genomeView?: GenomeView;

  constructor(
    private readonly archive: Archive,
    path: PathText,
    private readonly originalPath: PathText | null,
  ) {
    this.#opened = new FilePair(archive, path, originalPath);
    this.#files = seriesOf(archive, archive.file(path));
  }

  describe(): FileDescription {
    const { path, restored, unzipped } = this.#opened;
    const { kind, format, summary, source } = restored;
    const originalBytes = this.#opened.original()?.source.size ?? null;
    return {
      path,
      bytes: source.size,
      kind,
      format,
      summary,
      unzipped,
      originalBytes,
      view: this.#view(),
    };
  }

  bytes(offset: number, length: number, path = this.#opened.path): Sides<Uint8Array> {
    const isRange = [offset, length].every((count) => Number.isSafeInteger(count) && count >= 0);
    if (!isRange || length > MAX_HEX_BYTES) {
      throw new ColdframeError('usage', `Ask for up to ${MAX_HEX_BYTES} bytes, at a whole offset.`);
    }
    const pair = this.#pairOf(path);
    // A copy, so that a message carries these bytes and not the buffer around them.
    const read = ({ source }: Side): Uint8Array => new Uint8Array(source.read(offset, length));
    const original = pair.original();
    return { restored: read(pair.restored), original: original && read(original) };
  }

  async traces(request: TraceRequest, signal?: AbortSignal): Promise<Trace[]> {
    const recording = Recording.of(this.#opened.restored);
    if (!recording)
      throw new ColdframeError('usage', `${this.#opened.path} has no signal to show.`);
    return drawTraces(recording, Recording.of(this.#opened.original()), request, signal);
  }

  slice(index: number): Slice {
    const [file, within] = this.#isSeries ? [this.#files[index], 0] : [this.#files[0], index];
    const pair = file && this.#pairOf(file.path);
    const picture = pair && Volume.of(pair.restored)?.picture(within);
    if (!picture) throw new ColdframeError('usage', `${this.#opened.path} has no slice ${index}.`);
    return { path: pair.path, ...drawSlice(picture, Volume.of(pair.original())?.picture(within)) };
  }

  bases(region: GenomeRegion): Sides<string> {
    return this.#genome.bases(region, this.#opened.original()?.source ?? null);
  }

  newShares(region: GenomeRegion, bins: number): Float32Array {
    return this.#genome.newShares(region, bins);
  }

  async compare({ signal, onProgress }: ComparisonOptions = {}): Promise<Comparison> {
    const total: Comparison = {
      files: this.#files.length,
      missingFiles: 0,
      differingBytes: 0,
      differingSamples: 0,
      firstByte: null,
      firstSample: null,
    };
    const sizeOf = ({ path }: FileEntry): number => this.archive.probe(path).size;
    const totalBytes = this.#files.reduce((sum, file) => sum + sizeOf(file), 0);
    let doneBytes = 0;
    for (const [index, { path }] of this.#files.entries()) {
      await pause(signal);
      const pair = this.#pairOf(path);
      const original = pair.original();
      if (!original) {
        total.missingFiles++;
        doneBytes += pair.restored.source.size;
        continue;
      }
      for (const chunk of compareFile(pair.restored, original)) {
        total.differingBytes += chunk.differingBytes;
        total.differingSamples += chunk.differingSamples;
        if (chunk.firstByte !== undefined) total.firstByte ??= { path, offset: chunk.firstByte };
        total.firstSample ??= this.#placeOf(pair.restored, index, chunk);
        onProgress?.((doneBytes += chunk.bytes), totalBytes);
        await pause(signal);
      }
    }
    return total;
  }

  get #genome(): GenomeView {
    return (this.#genomeView ??= new GenomeView(
      this.archive,
      this.archive.file(this.#opened.path),
    ));
  }

  get #isSeries(): boolean {
    return this.#files.length > 1;
  }

  #pairOf(path: PathText): FilePair {
    if (path === this.#opened.path) return this.#opened;
    if (!this.#files.some((file) => file.path === path)) {
      throw new ColdframeError('usage', `${path} is not of the series of ${this.#opened.path}.`);
    }
    if (this.originalPath === null) return new FilePair(this.archive, path, null);
    // Slices that are kept by their content still have their `.gz` on disk.
    const [opened, original] = [nameOf(this.#opened.path), basename(this.originalPath)];
    const suffix = original.startsWith(opened) ? original.slice(opened.length) : '';
    const beside = join(dirname(this.originalPath), nameOf(path) + suffix);
    return new FilePair(this.archive, path, beside);
  }

  #view(): FileDescription['view'] {
    const { restored, path } = this.#opened;
    if (restored.format === 'FASTA') return { kind: 'genome', records: this.#genome.records };
    const volume = Volume.of(restored);
    if (!volume) return Recording.of(restored)?.describe() ?? null;
    const opened = this.#files.findIndex((file) => file.path === path);
    return {
      kind: 'volume',
      slices: this.#isSeries ? this.#files.length : volume.pictures,
      firstShown: this.#isSeries ? opened : Math.floor(volume.pictures / 2),
      unit: volume.facts.scale.unit,
      window: volume.facts.window ?? null,
    };
  }

  /** Each file of a series is one slice, and a file outside a series is the first of its own. */
  #placeOf(side: Side, file: number, { firstSample }: ChunkComparison): SamplePlace | null {
    if (!firstSample) return null;
    if (side.format === 'FASTA') {
      const place = this.#genome.placeOf(firstSample.offset);
      return place && { kind: 'genome', ...place };
    }
    const pixel = Volume.of(side)?.placeOf(firstSample.offset);
    if (pixel) return { kind: 'volume', slice: file + pixel.picture, x: pixel.x, y: pixel.y };
    return Recording.of(side)?.placeOf(firstSample.position) ?? null;
  }
}

/** Opens a file of an archive for viewing, beside the original on disk if its path is known. */
export function inspect(
  archive: Archive,
  path: PathText,
  originalPath: PathText | null,
): Inspector {
  return new FileInspector(archive, path, originalPath);
}
