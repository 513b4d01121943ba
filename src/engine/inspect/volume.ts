import {
  shownOrder,
  type Axis,
  type PictureFacts,
  type Stacking,
  type VolumeFacts,
} from '../formats/volume-facts.js';
import { unitBytes, type Region, type VolumeShape } from '../layout/shape.js';
import type { Side } from './file-pair.js';
import { moved } from './orientation.js';
import { Picture } from './picture.js';

/** The pictures of one file: the first volume's slices, then the second's. */
export interface Volume {
  pictures: number;
  slicesInVolume: number;
  /** `index` is a whole number below `pictures`. */
  picture(index: number): Picture;
}

type VolumeRegion = Region & { shape: VolumeShape };

/** Where a picture lies in the order of storing. */
export function storedIndex(index: number, { slices, stride }: Stacking): number {
  const [volume, slice] = [Math.floor(index / slices), index % slices];
  return (volume % stride) + stride * (slice + slices * Math.floor(volume / stride));
}

/** A file that is one array, whose axes may come in any order. */
function arrayVolume(
  { samples: source }: Side,
  facts: VolumeFacts,
  statedAxes: Axis[],
  { offset, length, shape }: VolumeRegion,
): Volume {
  let bytes = shape.sample.bits / 8;
  const axes = statedAxes.map(({ size, kind }) => {
    const stride = bytes;
    bytes *= size;
    // A file that is cut short has fewer steps along its slowest axes.
    return { kind, stride, size, present: Math.min(size, Math.ceil(length / stride)) };
  });
  const flat = { stride: bytes, size: 1, present: 1 };
  const colour = axes.find(({ kind }) => kind === 'colour');
  const space = shownOrder(axes.filter(({ kind }) => kind === 'space').slice(0, 3));
  // An array with fewer than two axes of space is shown as a table.
  const [across = flat, down = flat, through = flat] =
    space.length < 2 ? axes.filter((axis) => axis !== colour && axis.size > 1) : space;
  const others = axes.filter((axis) => ![colour, across, down, through].includes(axis));

  const startOf = (index: number): number => {
    let start = (index % through.present) * through.stride;
    let rest = Math.floor(index / through.present);
    for (const { present, stride } of others) {
      start += (rest % present) * stride;
      rest = Math.floor(rest / present);
    }
    return start;
  };
  let pictures = others.reduce((count, { present }) => count * present, through.present);
  while (pictures > 1 && startOf(pictures - 1) >= length) pictures--;

  const factsOf = (slice: number): PictureFacts => {
    const { origin, sliceDirection, sliceSpacing = 0 } = facts;
    return {
      ...facts,
      origin: origin && moved(origin, sliceDirection ?? [0, 0, 0], slice * sliceSpacing),
    };
  };
  return {
    pictures,
    slicesInVolume: through.present,
    picture: (index) =>
      new Picture(
        source,
        {
          sample: shape.sample,
          columns: across.present,
          rows: down.present,
          pixelBytes: across.stride,
          rowBytes: down.stride,
          offsets: Array.from(
            { length: colour?.size ?? 1 },
            (_, component) => offset + startOf(index) + component * (colour?.stride ?? 0),
          ),
          end: offset + length,
        },
        () => factsOf(index % through.present),
      ),
  };
}

/** A file of whole pictures, each a stored slice or, where colours lie apart, one for each. */
function pagedVolume(
  { samples: source }: Side,
  facts: VolumeFacts,
  regions: VolumeRegion[],
): Volume {
  let planes = 0;
  const runs = regions.map((region) => {
    const firstPlane = planes;
    planes += region.length / unitBytes(region.shape);
    return { ...region, firstPlane };
  });
  const planeAt = (plane: number): { start: number; shape: VolumeShape } => {
    const guess = runs[plane];
    const run =
      guess?.firstPlane === plane ? guess : runs.findLast(({ firstPlane }) => firstPlane <= plane);
    const { offset, shape, firstPlane } = run as (typeof runs)[number];
    return { start: offset + (plane - firstPlane) * unitBytes(shape), shape };
  };
  const pictures = Math.floor(planes / facts.planes);
  const isStacked =
    facts.stacking && pictures % (facts.stacking.slices * facts.stacking.stride) === 0;
  const stacking = (isStacked && facts.stacking) || { slices: pictures, stride: 1 };
  return {
    pictures,
    slicesInVolume: stacking.slices,
    picture(index) {
      const stored = storedIndex(index, stacking);
      const { shape } = planeAt(stored * facts.planes);
      const { sample, columns, rows, components } = shape;
      const offsets = Array.from({ length: facts.planes * components }, (_, component) => {
        const { start } = planeAt(stored * facts.planes + Math.floor(component / components));
        return start + ((component % components) * sample.bits) / 8;
      });
      const rowBytes = unitBytes({ ...shape, rows: 1 });
      const layout = {
        sample,
        columns,
        rows,
        pixelBytes: rowBytes / columns,
        rowBytes,
        offsets,
        end: source.size,
      };
      return new Picture(source, layout, () => facts.picture?.(stored) ?? facts);
    },
  };
}

const volumes = new WeakMap<Side, Volume>();

export function volumeOf(side: Side | null): Volume | undefined {
  if (side?.facts?.kind !== 'volume') return undefined;
  const { facts } = side;
  const regions = side.regions.filter(
    (region): region is VolumeRegion => region.shape.kind === 'volume',
  );
  const volume =
    volumes.get(side) ??
    (facts.axes && regions[0]
      ? arrayVolume(side, facts, facts.axes, regions[0])
      : pagedVolume(side, facts, regions));
  volumes.set(side, volume);
  return volume.pictures > 0 ? volume : undefined;
}
