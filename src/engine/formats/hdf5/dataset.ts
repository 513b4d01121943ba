import { product } from '../../layout/box.js';
import type { ArrayType, FilterUse } from '../../layout/array.js';
import { check, present, type Cursor } from './cursor.js';
import { dataspaceIn, type Dataspace } from './dataspace.js';
import { datatypeIn, type Datatype } from './datatype.js';
import { filtersIn } from './filters.js';
import { layoutIn, type Layout } from './layout.js';
import { Type } from './object-header.js';

export interface Dataset extends ArrayType, Datatype, Dataspace {
  layout: Layout;
  filters: FilterUse[] | { reason: string };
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
  let filters: Dataset['filters'] = [];
  if (layout.kind === 'chunked') {
    check(layout.sizes.length === sizes.length && !layout.sizes.includes(0));
    check(isCountable(layout.sizes));
    const pipeline = message(Type.filters);
    if (pipeline) filters = filtersIn(pipeline, elementBytes);
  }
  return { sizes, limits, elementBytes, sample, fields, holds, layout, filters };
}
