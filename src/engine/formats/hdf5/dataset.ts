import { product } from '../../layout/box.js';
import type { ArrayType } from '../../layout/array.js';
import { inByteOrder, sampleType } from '../reading.js';
import { check, present, type Cursor } from './cursor.js';
import { dataspaceIn, type Dataspace } from './dataspace.js';
import { datatypeIn, type Datatype } from './datatype.js';
import { pipelineIn, type Pipeline } from './filters.js';
import { layoutIn, type Layout } from './layout.js';
import { Type } from './object-header.js';

export interface Dataset extends ArrayType, Datatype, Dataspace {
  layout: Layout;
  filters: Pipeline['filters'];
  /** Why its samples are not its values. */
  unviewable?: string;
}

/** Undefined for an object that is no dataset. */
export function datasetOf(message: (type: number) => Cursor | undefined): Dataset | undefined {
  const layoutMessage = message(Type.layout);
  if (!layoutMessage) return undefined;
  const layout = layoutIn(layoutMessage);
  const { elementBytes, sample, fields, holds } = datatypeIn(present(message(Type.datatype)));
  const { sizes, limits } = dataspaceIn(present(message(Type.dataspace)));
  const isCountable = (factors: number[]): boolean =>
    Number.isSafeInteger(product(factors) * elementBytes);
  check(isCountable(sizes));
  let pipeline: Pipeline = { filters: [] };
  if (layout.kind === 'chunked') {
    check(layout.sizes.length === sizes.length && !layout.sizes.includes(0));
    check(isCountable(layout.sizes));
    const stated = message(Type.filters);
    if (stated) pipeline = pipelineIn(stated, { elementBytes, sample });
  }
  const { filters, isPacked } = pipeline;
  const dataset = { sizes, limits, elementBytes, sample, fields, holds, layout, filters };
  if (!isPacked || !sample) return dataset;
  if (sample.encoding !== 'float') return { ...dataset, sample: inByteOrder(sample, false) };
  const unviewable = 'Its floats are stored with the scale-offset filter.';
  return { ...dataset, sample: sampleType('signed', sample.bits), unviewable };
}
