// What a data set says of its pictures' values and places.
import type { Probe } from '../../layout/byte-source.js';
import type { SampleType } from '../../layout/shape.js';
import { decimal } from '../reading.js';
import type { Recognition } from '../recognition.js';
import { scaleOf, type Scale } from '../scale.js';
import {
  directionsOf,
  spacingOf,
  stackingOf,
  type Colour,
  type Direction,
  type PictureFacts,
  type VolumeFacts,
} from '../volume-facts.js';
import type { DataSet } from './elements.js';
import { Tag } from './tags.js';

const SAME_COSINE = 0.01;

const COLOURS = new Map<string | undefined, Colour>([
  ['MONOCHROME1', 'inverted'],
  ['RGB', 'rgb'],
  ['YBR_FULL', 'ybr'],
]);

function numbers(tags: DataSet, tag: number): number[] {
  return tags.text(tag)?.split('\\').map(decimal) ?? [];
}

function wholeNumber(tags: DataSet, tag: number): number | undefined {
  return numbers(tags, tag).find(Number.isInteger);
}

/** Enhanced multi-frame files keep an attribute in a functional group, the frame's own or shared. */
function holderOf(tags: DataSet, frame: DataSet | undefined, group: number): DataSet {
  return frame?.firstItem(group) ?? tags.firstItem(Tag.sharedGroups)?.firstItem(group) ?? tags;
}

function directionsIn(tags: DataSet, frame?: DataSet): VolumeFacts['directions'] {
  const cosines = numbers(holderOf(tags, frame, Tag.planeOrientationGroup), Tag.orientation);
  return directionsOf(cosines.slice(0, 3), cosines.slice(3));
}

function originIn(holder: DataSet | undefined): Direction | undefined {
  const [x = NaN, y = NaN, z = NaN] = holder ? numbers(holder, Tag.position) : [];
  return Number.isFinite(x + y + z) ? [x, y, z] : undefined;
}

/** How far along its own normal a slice lies; NaN where the file does not say. */
function distanceOf(directions: VolumeFacts['directions'], origin: Direction | undefined): number {
  if (!directions || !origin) return NaN;
  const [[[ax, ay, az], [bx, by, bz]], [x, y, z]] = [directions, origin];
  return x * (ay * bz - az * by) + y * (az * bx - ax * bz) + z * (ax * by - ay * bx);
}

/** A slice's distance or, failing that, its number. */
function positionOf(tags: DataSet): number {
  const directions = directionsIn(tags, tags.firstItem(Tag.perFrameGroups));
  const distance = distanceOf(directions, originIn(tags));
  return Number.isFinite(distance) ? distance : (wholeNumber(tags, Tag.instanceNumber) ?? 0);
}

export function seriesOf(tags: DataSet, probe: Probe): Recognition['series'] {
  const identity = [probe.folder, tags.text(Tag.series)];
  const size = [Tag.columns, Tag.rows].map((tag) => tags.uint16(tag));
  const orientation = directionsIn(tags)
    ?.flat()
    .map((cosine) => Math.round(cosine / SAME_COSINE))
    .join();
  return { key: [...identity, ...size].join('\0'), position: positionOf(tags), orientation };
}

function valueBitsOf(tags: DataSet, sample: SampleType): VolumeFacts['valueBits'] {
  const count = tags.uint16(Tag.bitsStored) ?? sample.bits;
  const shift = (tags.uint16(Tag.highBit) ?? count - 1) + 1 - count;
  const fits = count > 0 && count < sample.bits && shift >= 0 && shift + count <= sample.bits;
  return fits && sample.encoding !== 'float' && sample.bits < 64 ? { count, shift } : undefined;
}

function doseScale(tags: DataSet): Scale | undefined {
  const [scaling] = numbers(tags, Tag.doseScaling);
  return scaling ? scaleOf(scaling, 0, tags.text(Tag.doseUnit) === 'GY' ? 'Gy' : '') : undefined;
}

function frameFacts(tags: DataSet, sample: SampleType, frame: DataSet | undefined): PictureFacts {
  const rescale = holderOf(tags, frame, Tag.rescaleGroup);
  const display = holderOf(tags, frame, Tag.windowGroup);
  const measures = holderOf(tags, frame, Tag.pixelMeasuresGroup);
  // The standard's "US" means unspecified. A CT image that names no unit is in Hounsfield units.
  const statedUnit = rescale.text(Tag.rescaleType)?.replace(/^US$/, '');
  const unit = statedUnit || (tags.text(Tag.modality) === 'CT' ? 'HU' : '');
  const [slope = NaN] = numbers(rescale, Tag.slope);
  const [intercept = 0] = numbers(rescale, Tag.intercept);
  const [centre = NaN] = numbers(display, Tag.windowCentre);
  const [width = NaN] = numbers(display, Tag.windowWidth);
  const [betweenRows, betweenColumns] = numbers(measures, Tag.spacing);
  return {
    scale: doseScale(tags) ?? scaleOf(slope, intercept, unit),
    colour: COLOURS.get(tags.text(Tag.photometric)) ?? 'grey',
    spacing: spacingOf(betweenColumns, betweenRows),
    sliceSpacing: [Tag.sliceSpacing, Tag.sliceThickness]
      .flatMap((tag) => numbers(measures, tag))
      .find((length) => length > 0),
    directions: directionsIn(tags, frame),
    valueBits: valueBitsOf(tags, sample),
    window: Number.isFinite(centre + width) && width > 0 ? { centre, width } : undefined,
  };
}

export function factsOf(
  tags: DataSet,
  sample: SampleType,
  planes: number,
  count: number,
): VolumeFacts {
  const frames = tags.items(Tag.perFrameGroups, count);
  const originOf = (frame: DataSet | undefined): Direction | undefined =>
    originIn(
      count > 1
        ? frame?.firstItem(Tag.planePositionGroup)
        : holderOf(tags, frame, Tag.planePositionGroup),
    );
  const picture = (index: number): PictureFacts => {
    const frame = frames[index]?.();
    return { ...frameFacts(tags, sample, frame), origin: originOf(frame) };
  };
  const first = picture(0);
  const distances = frames.map((frame) => distanceOf(first.directions, originOf(frame())));
  return {
    ...first,
    kind: 'volume',
    planes,
    picture: frames.length > 1 ? picture : undefined,
    stacking: frames.length === count ? stackingOf(distances) : undefined,
  };
}
