import { ColdframeError } from '../base/errors.js';
import type { PathText } from '../base/path-text.js';
import { whyUnlike } from './changes.js';
import { PixelsPair, depthOf, type PicturePair } from './pixels.js';
import { planesOf, type Planes } from './planes.js';
import type { ShownFiles } from './shown-files.js';
import type { BytePlace, VolumeOverview, VoxelPlace, VoxelValues } from './viewer.js';
import { volumeOf, type Volume } from './volume.js';

export interface StackedPair extends PicturePair {
  path: PathText;
  originalProblem: string | null;
}

/** The pictures of a file or of a series, from both sides. */
export class Stack {
  readonly count: number;
  readonly slicesInVolume: number;
  #planes?: Planes;

  static of(files: ShownFiles): Stack | undefined {
    const volume = volumeOf(files.opened.restored);
    return volume && new Stack(files, volume);
  }

  private constructor(
    readonly files: ShownFiles,
    private readonly opened: Volume,
  ) {
    this.count = files.isSeries ? files.series.length : opened.pictures;
    this.slicesInVolume = files.isSeries ? files.slicesInVolume : opened.slicesInVolume;
  }

  get planes(): Planes {
    const { files } = this;
    const distances = files.isSeries
      ? files.series.slice(0, this.slicesInVolume).map(({ content }) => content.position ?? NaN)
      : undefined;
    return (this.#planes ??= planesOf(
      (slice) => this.at(slice).restored,
      this.slicesInVolume,
      distances,
    ));
  }

  describe(): VolumeOverview {
    const { files, count, opened } = this;
    const { facts, layout } = opened.picture(0);
    const { size, cuts, note } = this.planes;
    return {
      kind: 'volume',
      slices: count,
      firstShown: files.isSeries
        ? files.series.findIndex(({ path }) => path === files.opened.path)
        : (files.opened.restored.firstShown ?? Math.floor(this.slicesInVolume / 2)),
      unit: facts.scale.unit,
      window: facts.window ?? null,
      size,
      components: layout.offsets.length,
      planes: cuts.map(({ plane }) => plane),
      planesNote: note,
    };
  }

  at(index: number): StackedPair {
    const { files } = this;
    const path = files.series[files.isSeries ? index : 0]?.path;
    const within = files.isSeries ? 0 : index;
    const pair = path !== undefined && files.pair(path);
    const volume = pair && volumeOf(pair.restored);
    if (!volume || !Number.isInteger(within) || within < 0 || within >= volume.pictures) {
      throw new ColdframeError('usage', `${files.opened.path} has no slice ${index}.`);
    }
    const restored = volume.picture(within);
    const { side, problem } = pair.original();
    if (!side) return { path, restored, originalProblem: problem };
    const onDisk = volumeOf(side);
    if (onDisk && within >= onDisk.pictures) {
      return { path, restored, originalProblem: 'The original ends before this slice.' };
    }
    const original = onDisk?.picture(within);
    return original?.isShapedLike(restored) && depthOf(original) >= depthOf(restored)
      ? { path, restored, original, originalProblem: null }
      : { path, restored, originalProblem: whyUnlike(pair.restored, side) };
  }

  voxel(place: VoxelPlace): VoxelValues {
    const [pair, x, y] = this.#storedAt(place);
    const { facts, layout } = pair.restored;
    const { restored, original } = new PixelsPair(pair, { x, y, width: 1, height: 1 });
    // Samples that are not drawn, such as alpha, may be the ones that differ.
    const components = [...layout.offsets.keys()];

    return {
      restored: components.map((component) => restored.value(0, component)),
      original: original ? components.map((component) => original.value(0, component)) : null,
      unit: facts.scale.unit,
      originalUnit: pair.original?.facts.scale.unit ?? '',
      position: pair.restored.positionAt(x, y) ?? null,
    };
  }

  byteOf(place: VoxelPlace): BytePlace {
    const [{ path, restored }, column, row] = this.#storedAt(place);
    const { samples } = this.files.pair(path).restored;
    return { path, offset: samples.storedAt(restored.byteAt(column, row)) };
  }

  /** Slices may differ in size, so a place outside one stands for the nearest pixel. */
  #storedAt({ slice, x, y }: VoxelPlace): [StackedPair, column: number, row: number] {
    const pair = this.at(slice);
    const { width, height } = pair.restored.whole;
    return [pair, ...pair.restored.storedAt(Math.min(x, width - 1), Math.min(y, height - 1))];
  }
}
