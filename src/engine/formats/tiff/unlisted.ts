// Pictures that follow a page, and that no directory points to.
import { product } from '../../layout/box.js';
import { unitBytes } from '../../layout/shape.js';
import { unlessUnreadable } from '../reading.js';
import { Tag, type Directory } from './directory.js';
import type { Landmarks } from './landmarks.js';
import type { ChunkedPage, PlainPage } from './pages.js';

/** Where nothing states a count, the pictures must fill their gap but for this share of one. */
const MOST_SLACK = 1 / 32;
/** Beside a smaller page, the gap is more likely to be the values of tags. */
const LEAST_UNSTATED_BYTES = 16 * 1024;

/** The count that ImageJ, tifffile or MetaMorph states with the first page. */
export function statedPlanes(
  directory: Directory,
  description: string,
  { shape, planes }: PlainPage | ChunkedPage,
): number | undefined {
  const [, images] = /^ImageJ=[^]*?\nimages=(\d+)/.exec(description) ?? [];
  if (images) return Number(images);
  const [, sizes] = /^(?:\{.*?"shape": ?\[|shape=\()([\d, ]+)/.exec(description) ?? [];
  const pageSamples = shape.columns * shape.rows * shape.components * planes;
  if (sizes) return Math.floor(product(sizes.match(/\d+/g)?.map(Number) ?? []) / pageSamples);
  return unlessUnreadable(() => directory(Tag.planeTimes).length) || undefined;
}

/** The pages, each with the pictures that follow it, and the count of all those. */
export function withUnlistedPlanes(
  listed: PlainPage[],
  stated: number | undefined,
  landmarks: Landmarks,
): { pages: PlainPage[]; depth: number } {
  let depth = listed.length;
  const pages = listed.map((page) => {
    const { shape, planes, regions, isWhole } = page;
    const [last, pageBytes] = [regions.at(-1), planes * unitBytes(shape)];
    if (!last || !isWhole) return page;
    const end = last.offset + last.length;
    const room = Math.max(0, landmarks.after(end - 1) - end) / pageBytes;
    const isFilled = pageBytes >= LEAST_UNSTATED_BYTES && room % 1 <= MOST_SLACK;
    const count = Math.min(
      Math.floor(room),
      isFilled ? Infinity : Math.max(0, (stated ?? 0) - depth),
    );
    depth += count;
    return {
      ...page,
      regions: regions.with(-1, { ...last, length: last.length + count * pageBytes }),
    };
  });
  return { pages, depth };
}
