import { z } from 'zod';
import type { GenomeRegion } from '../engine/inspect/genome-index.js';
import type {
  BasePlace,
  BytePlace,
  ChannelValue,
  EventList,
  VoxelValues,
} from '../engine/inspect/viewer.js';
import type { Sides } from '../engine/inspect/views.js';
import { count, viewSchema, type PickedPath } from './fields.js';
import {
  MOST_BYTES,
  MOST_CHANNELS,
  MOST_COLUMNS,
  MOST_SOUGHT_BASES,
  type BaseWindow,
  type ByteWindow,
  type InspectedFile,
  type Proof,
  type ReadWindow,
  type RecordRow,
  type ShownSlice,
  type TraceWindow,
} from './inspect.js';
import type { Page } from './paging.js';

const channels = z.array(count).max(MOST_CHANNELS);
const area = z.strictObject({ x: count, y: count, width: count, height: count });
const sample = z.strictObject({ kind: z.literal('recording'), channel: count, time: z.number() });
const voxel = z.strictObject({ kind: z.literal('volume'), slice: count, x: count, y: count });
const base = z.strictObject({ kind: z.literal('genome'), record: count, position: count });

/** The requests of the Inspect screen. */
// eslint-disable-next-line @typescript-eslint/explicit-function-return-type -- types derive from it
export function inspectSchemas(picked: PickedPath) {
  // The window changes `reading` to ask the same question anew.
  const inspected = viewSchema(picked).extend({
    path: z.string(),
    part: z.string().optional(),
    reading: z.string().optional(),
  });
  const region = inspected.extend({ record: count, offset: count });
  return {
    inspect: inspected,
    locate: inspected.extend({ source: picked('source') }),
    prove: inspected,
    originalStamp: inspected,
    traces: inspected.extend({
      start: z.number(),
      end: z.number(),
      columns: count.min(1).max(MOST_COLUMNS),
      channels,
    }),
    channelValues: inspected.extend({ time: z.number(), channels }),
    events: inspected,
    slice: inspected.extend({ plane: count, index: count, volume: count, area: area.optional() }),
    voxel: inspected.extend({ place: voxel }),
    records: inspected.extend({ search: z.string(), offset: count }),
    bases: region.extend({ length: count.max(MOST_BYTES) }),
    reads: inspected.extend({
      offset: count,
      step: z.int(),
      count,
      from: count,
      length: count.max(MOST_COLUMNS),
    }),
    findRegion: inspected.extend({ text: z.string(), record: count }),
    findBases: inspected.extend({ bases: z.string().min(1).max(MOST_SOUGHT_BASES), from: base }),
    newShares: region.extend({ length: count, bins: count.min(1).max(MOST_COLUMNS) }),
    bytes: inspected.extend({ member: z.string(), offset: count, length: count.max(MOST_BYTES) }),
    byteOf: inspected.extend({ place: z.discriminatedUnion('kind', [sample, voxel, base]) }),
  };
}

export interface InspectReplies {
  inspect: InspectedFile;
  locate: undefined;
  /** Where an original is missing or differs, the restored bytes have been matched with the stored hash. */
  prove: Proof;
  originalStamp: string;
  traces: TraceWindow;
  channelValues: ChannelValue[];
  events: Sides<EventList>;
  slice: ShownSlice;
  voxel: VoxelValues;
  records: Page<RecordRow>;
  bases: BaseWindow;
  reads: ReadWindow;
  findRegion: GenomeRegion;
  findBases: BasePlace | null;
  newShares: Float32Array;
  bytes: ByteWindow;
  byteOf: BytePlace;
}
