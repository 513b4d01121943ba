import * as z from 'zod/mini';
import { LIMITS } from '../../frames/limits.js';
import { count } from '../../frames/schema.js';

/** Some of a frame's decoded bytes. A file is its extents, one after another. */
export type Extent = [frame: number, offset: number, length: number];

export const extentList = z.array(
  z.tuple([count(), count(LIMITS.nodeBytes), count(LIMITS.nodeBytes)]),
);

export function extentBytes(extents: Extent[]): number {
  return extents.reduce((sum, [, , length]) => sum + length, 0);
}
