// OME-TIFF describes its image in XML, in the first page's description.
import { decimal } from '../reading.js';
import { millimetresIn, spacingOf, type Geometry, type Stacking } from '../volume-facts.js';

/** The instrument is described before the image, and the list of planes after it. */
export const OME_HEAD_BYTES = 64 * 1024;

const PIXELS = /<(?:\w+:)?Pixels\s([^<>]*)>/;
const ATTRIBUTE = /\s(\w+)\s*=\s*["']([^"']*)/g;
const DEFAULT_UNIT = 'µm';

export interface OmeImage {
  geometry: Geometry;
  stacking: Stacking;
}

/** Nothing unless the pages are all of one image. A page holds `samples` of its channels. */
export function omeImageIn(xml: string, pages: number, samples: number): OmeImage | undefined {
  const [, element] = PIXELS.exec(xml) ?? [];
  const attributes = new Map(
    Array.from(` ${element ?? ''}`.matchAll(ATTRIBUTE), ([, name, value]) => [name, value]),
  );
  const [, order] = /^XY([ZCT]{3})$/.exec(attributes.get('DimensionOrder') ?? '') ?? [];
  if (!order?.includes('Z')) return undefined;
  const sizeOf = (axis: string): number =>
    decimal(attributes.get(`Size${axis}`)) / (axis === 'C' ? samples : 1);
  const pagesAlong = (axes: string): number =>
    [...axes].reduce((count, axis) => count * sizeOf(axis), 1);
  const isWhole = [...order].map(sizeOf).every((size) => Number.isInteger(size) && size > 0);
  if (!isWhole || pagesAlong(order) !== pages) return undefined;

  const stepOf = (axis: string): number =>
    decimal(attributes.get(`PhysicalSize${axis}`)) *
    millimetresIn(attributes.get(`PhysicalSize${axis}Unit`) ?? DEFAULT_UNIT);
  const spacing = spacingOf(stepOf('X'), stepOf('Y'));
  return {
    geometry: spacing ? { spacing, sliceSpacing: spacingOf(stepOf('Z'), 1)?.[0] } : {},
    stacking: { slices: sizeOf('Z'), stride: pagesAlong(order.slice(0, order.indexOf('Z'))) },
  };
}
