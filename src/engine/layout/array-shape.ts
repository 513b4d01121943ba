import type { ArrayRole, ArrayType } from './array.js';
import type { Axes } from './box.js';
import { evenRecording, mixedRecords } from './records.js';
import { BYTES, type Shape } from './shape.js';

/** The shape of an array, or of a box of these sizes that is cut from it. */
export function shapeOfArray(
  { sample, elementBytes, fields, role }: ArrayType & { role?: ArrayRole },
  sizes: Axes,
): Shape {
  if (!sample || !role) return (fields && mixedRecords(fields)) ?? BYTES;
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
  return evenRecording(sample, count, samples);
}

/** The same for two boxes if, and only if, they have one shape. It is much shorter than that shape. */
export function shapeKey(
  { sample, elementBytes, fields, role }: ArrayType & { role?: ArrayRole },
  sizes: Axes,
): string {
  if (!sample || !role) return fields ? JSON.stringify(fields) : '';
  const axes = sizes.length < 2 ? [] : sizes.slice(role === 'time-first' ? -1 : -2);
  return [role, sample.encoding, sample.bits, sample.bigEndian, elementBytes, ...axes].join();
}
