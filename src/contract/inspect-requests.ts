import { z } from 'zod';
import { count, viewSchema, type PickedPath } from './fields.js';
import { MOST_BYTES, MOST_CHANNELS, MOST_COLUMNS } from './inspect.js';
import type {
  BaseWindow,
  ByteWindow,
  Comparison,
  GenomeRecord,
  InspectedFile,
  ShownSlice,
  TraceWindow,
} from './inspect.js';
import type { Page } from './paging.js';

/** The requests of the Inspect screen. */
// eslint-disable-next-line @typescript-eslint/explicit-function-return-type -- types derive from it
export function inspectSchemas(picked: PickedPath) {
  const inspected = viewSchema(picked).extend({ path: z.string() });
  const region = inspected.extend({ record: count, offset: count });
  return {
    inspect: inspected,
    locate: inspected.extend({ source: picked('source') }),
    prove: inspected,
    traces: inspected.extend({
      start: z.number(),
      end: z.number(),
      columns: count.min(1).max(MOST_COLUMNS),
      channels: z.array(count).max(MOST_CHANNELS),
    }),
    slice: inspected.extend({ index: count }),
    records: inspected.extend({ offset: count }),
    bases: region.extend({ length: count.max(MOST_BYTES) }),
    newShares: region.extend({ length: count, bins: count.min(1).max(MOST_COLUMNS) }),
    bytes: inspected.extend({ member: z.string(), offset: count, length: count.max(MOST_BYTES) }),
  };
}

export interface InspectReplies {
  inspect: InspectedFile;
  locate: undefined;
  /** Where an original is missing or differs, the restored bytes have been matched with the stored hash. */
  prove: Comparison;
  traces: TraceWindow;
  slice: ShownSlice;
  records: Page<GenomeRecord>;
  bases: BaseWindow;
  newShares: Float32Array;
  bytes: ByteWindow;
}
