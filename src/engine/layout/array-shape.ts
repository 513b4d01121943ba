import type { ArrayRole, ArrayType } from './array.js';
import type { Axes } from './box.js';
import { BYTES, type ChannelShape, type Shape } from './shape.js';

/** The shape of an array, or of a box of these sizes that is cut from it. */
export function shapeOfArray(
  { sample, elementBytes, role }: ArrayType & { role?: ArrayRole },
  sizes: Axes,
): Shape {
  if (!sample || !role) return BYTES;
  const components = (elementBytes * 8) / sample.bits;
  const [last = 1, before] = sizes.toReversed();
  if (role === 'volume')
    return { kind: 'volume', sample, columns: last, rows: before ?? 1, components };
  const [count, samples] =
    before === undefined
      ? [components, 1]
      : role === 'time-first'
        ? [last * components, 1]
        : [before, last * components];
  const channels = new Array<ChannelShape>(count).fill({ samples, opaque: false });
  return { kind: 'recording', sample, channels };
}

/** The same for two boxes if, and only if, they have one shape. It is much shorter than that shape. */
export function shapeKey(
  { sample, elementBytes, role }: ArrayType & { role?: ArrayRole },
  sizes: Axes,
): string {
  if (!sample || !role) return '';
  const axes = sizes.length < 2 ? [] : sizes.slice(role === 'time-first' ? -1 : -2);
  return [role, sample.encoding, sample.bits, sample.bigEndian, elementBytes, ...axes].join();
}
