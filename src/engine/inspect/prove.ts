import { isContentOnly } from '../archive/catalog/wrapping.js';
import { nameOf, type PathText } from '../base/path-text.js';
import { counted } from '../base/wording.js';
import { headerChanges, pictureChanges } from './changes.js';
import { compareBytes, type ByteComparison } from './compare-bytes.js';
import { comparePictures, compareRecordings, Findings } from './compare-samples.js';
import type { Side } from './file-pair.js';
import type { GenomeView } from './genome.js';
import type { Steps } from './pause.js';
import { Recording } from './recording.js';
import { Runs } from './runs.js';
import type { ShownFiles } from './shown-files.js';
import type { Proof } from './viewer.js';
import type { ComparisonOptions } from './views.js';
import { volumeOf } from './volume.js';

/** Differing bytes this near to each other are one difference. */
const BYTE_REACH = 16;

/** Compares the shown files with their originals: every byte and, where any differ, what they mean. */
export class Prover {
  readonly #changes = new Set<string>();
  /** Starts each sentence about one file of a series. */
  #subject = '';
  readonly #samples = new Findings((changes) => this.#say(changes));
  readonly #byteRuns = new Runs();

  constructor(
    private readonly files: ShownFiles,
    private readonly genome: () => GenomeView,
  ) {}

  *prove(onProgress: ComparisonOptions['onProgress']): Steps<Proof> {
    const { files } = this;
    const { paths } = files;
    const stamp = files.stamp();
    const counts = { missingFiles: 0, brokenFiles: 0, differingBytes: 0, differingSidecars: 0 };
    const differingFiles: PathText[] = [];
    const identicalFiles: PathText[] = [];
    const sizes = paths.map((path) => files.archive.probe(path).size);
    const totalBytes = sizes.reduce((sum, size) => sum + size, 0);
    let doneBytes = 0;
    /** Samples that lie in other files are decoded only if one of those differs. */
    let explainSidecars: (() => Steps) | undefined;
    const advance = (bytes: number): void => onProgress?.((doneBytes += bytes), totalBytes);

    for (const [index, path] of paths.entries()) {
      yield;
      const isSidecar = index >= files.series.length;
      const pair = files.pair(path);
      const { side, problem, isBroken } = pair.original();
      this.#subject = '';
      if (!side) {
        advance(sizes[index] ?? 0);
        if (isBroken) differingFiles.push(path);
        // Where the samples' file is missing, its sidecars are not missed.
        if (isSidecar && counts.missingFiles > 0) continue;
        counts[isSidecar ? 'differingSidecars' : 'missingFiles']++;
        if (isBroken && !isSidecar) counts.brokenFiles++;
        if (isBroken || isSidecar) this.#say([problem]);
        continue;
      }
      const start = doneBytes + index * 2 * BYTE_REACH;
      const note = (offset: number): void =>
        this.#byteRuns.add(start + offset, BYTE_REACH, index, offset);
      const bytes = yield* compareBytes(pair.restored.source, side.source, note, advance);
      if (bytes.differing > 0) differingFiles.push(path);
      else if (!pair.unzipped || isContentOnly(files.archive.file(path).content))
        identicalFiles.push(path);
      if (isSidecar) {
        if (bytes.differing === 0) continue;
        counts.differingSidecars++;
        this.#say([`${nameOf(path)} differs from the archive’s copy.`]);
        continue;
      }
      counts.differingBytes += bytes.differing;
      const packed = new Set(pair.restored.sidecars);
      const unpacked = side.sidecars.filter((name) => !packed.has(name));
      counts.differingSidecars += unpacked.length;
      this.#say(
        unpacked.map((name) => `${name} describes the original, but not the archive’s copy.`),
      );
      if (files.isSeries) this.#subject = `${nameOf(path)}: `;
      const explain = (): Steps => this.#explain(pair.restored, side, index, bytes);
      if (bytes.differing > 0 || (files.sidecars.length > 0 && !side.isIndirect)) yield* explain();
      else if (files.sidecars.length > 0) explainSidecars = explain;
    }
    if (explainSidecars && counts.differingSidecars > 0) yield* explainSidecars();

    const bytePlaces = this.#byteRuns
      .list()
      .map(({ group, index }) => ({ path: paths[group] ?? '', offset: index }));
    const samplePlaces = this.#samples.places();
    return {
      ...{ ...counts, differingFiles, identicalFiles, bytePlaces, samplePlaces, stamp },
      files: files.series.length,
      differingSamples: this.#samples.differing,
      firstByte: counts.differingBytes > 0 ? (bytePlaces[0] ?? null) : null,
      firstSample: samplePlaces[0] ?? null,
      changes: [...this.#changes],
    };
  }

  #say(changes: Iterable<string>): void {
    for (const change of changes) this.#changes.add(this.#subject + change);
  }

  *#explain(restored: Side, original: Side, file: number, compared: ByteComparison): Steps {
    const saidBefore = this.#changes.size;
    const isIndirect = restored.isIndirect || original.isIndirect;
    const bytes = isIndirect ? { ...compared, mayDiffer: () => true } : compared;
    this.#say(headerChanges(restored, original));
    if (restored.format === 'FASTA' && original.format === 'FASTA') {
      const recordsDiffer = yield* this.genome().beside(original.samples).compare(this.#samples);
      if (!recordsDiffer && !isIndirect)
        this.#say([
          'Only the layout differs: line ends, line lengths or other text between the bases.',
        ]);
      return;
    }

    const [ours, theirs] = [Recording.of(restored), Recording.of(original)];
    if (ours && theirs) yield* compareRecordings(ours, theirs, bytes, this.#samples);
    yield* this.#compareVolumes(restored, original, file, bytes);
    const samplesStart = isIndirect ? 0 : (restored.regions[0]?.offset ?? 0);
    if (this.#changes.size === saidBefore && (bytes.first ?? Infinity) < samplesStart) {
      this.#say(['The header differs.']);
    }
    const extra = original.source.size - restored.source.size;
    if (extra !== 0) {
      this.#say([
        `The original is ${counted(Math.abs(extra), 'byte')} ${extra > 0 ? 'longer' : 'shorter'}.`,
      ]);
    }
  }

  /** Each file of a series is one slice, and a file outside a series is the first of its own. */
  *#compareVolumes(restored: Side, original: Side, file: number, bytes: ByteComparison): Steps {
    const [ours, theirs] = [volumeOf(restored), volumeOf(original)];
    if (!ours || !theirs) return;
    const hasOwnFacts = restored.facts?.kind === 'volume' && restored.facts.picture !== undefined;
    for (let index = 0; index < Math.min(ours.pictures, theirs.pictures); index++) {
      const pictures = { restored: ours.picture(index), original: theirs.picture(index) };
      if (index === 0 || hasOwnFacts) {
        const changes = [...pictureChanges(pictures.restored.facts, pictures.original.facts)];
        this.#say(
          changes.map((change) => (hasOwnFacts ? `Slice ${index + 1}: ${change}` : change)),
        );
        yield;
      }
      if (!pictures.restored.isShapedLike(pictures.original)) continue;
      yield* comparePictures(pictures, file + index, bytes, this.#samples);
    }
  }
}
