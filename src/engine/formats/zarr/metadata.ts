// What `.zarray` (Zarr 2) and `zarr.json` (Zarr 3) say of an array.
import * as z from 'zod/mini';
import type { FilterUse } from '../../layout/array.js';
import { product } from '../../layout/box.js';
import { numpyRecordType, numpyType } from '../arrays/numpy-type.js';
import type { StoredArray } from '../arrays/stored-array.js';
import { Unreadable } from '../reading.js';

const MAX_AXES = 32;
const sizes = z.array(z.int().check(z.gte(1))).check(z.minLength(1), z.maxLength(MAX_AXES));
const settings = z.looseObject({
  cname: z.optional(z.string()),
  elementsize: z.optional(z.int().check(z.gte(1), z.lte(2 ** 16))),
  dtype: z.optional(z.string()),
  astype: z.optional(z.nullable(z.string())),
  location: z.optional(z.nullable(z.string())),
  endian: z.optional(z.string()),
  order: z.optional(z.unknown()),
  separator: z.optional(z.enum(['.', '/'])),
  chunk_shape: z.optional(sizes),
  codecs: z.optional(z.array(z.unknown())),
  index_codecs: z.optional(z.array(z.unknown())),
  index_location: z.optional(z.string()),
});
type Codec = z.infer<typeof settings> & { id: string };

const oldCodec = z.extend(settings, { id: z.string() });
const recordFields = z.array(z.tuple([z.string(), z.string(), z.optional(sizes)]));
const version2 = z.object({
  shape: sizes,
  chunks: sizes,
  dtype: z.unknown(),
  order: z.enum(['C', 'F']),
  compressor: z.nullable(oldCodec),
  filters: z.optional(z.nullable(z.array(oldCodec))),
  dimension_separator: z.optional(z.nullable(z.enum(['.', '/']))),
});

const named = z.union([
  z.string(),
  z.object({ name: z.string(), configuration: z.optional(settings) }),
]);
const version3 = z.object({
  shape: sizes,
  data_type: z.unknown(),
  chunk_grid: named,
  chunk_key_encoding: named,
  codecs: z.array(z.unknown()),
});

const PLAIN_FILTERS = ['zlib', 'gzip', 'lz4', 'fletcher32', 'crc32c'];
const BLOSC_CODECS = ['lz4', 'lz4hc', 'zlib'];
const COMPRESSION_NAMES = new Map([
  ['zstd', 'Zstandard'],
  ['blosclz', 'BloscLZ'],
  ['snappy', 'Snappy'],
  ['bz2', 'bzip2'],
  ['lzma', 'LZMA'],
]);
const DATA_TYPE = /^(bool|u?int|float|complex)(\d*)$/;
const NO_MODEL = 'Its elements are no plain numbers.';

/** All sizes are in the order of the metadata, which a chunk's elements may not follow. */
export interface ZarrArray {
  type: Pick<StoredArray, 'elementBytes' | 'sample' | 'fields'>;
  sizes: number[];
  chunk: number[];
  /** The axes, from the slowest in a chunk to the fastest. */
  order: number[];
  filters: FilterUse[];
  /** What one file holds: a chunk, or a shard of them. */
  file: number[];
  /** Of a shard: where its list of chunks lies, and what follows that. */
  index?: { isFirst: boolean; checksumBytes: number };
  /** What comes before the numbers in a file's name, if anything. */
  prefix?: string;
  /** Where Zarr 2 states none, some writers use a slash all the same. */
  separator?: string;
}

function parsed<Shape>(schema: z.ZodMiniType<Shape>, value: unknown): Shape {
  const { data, error } = schema.safeParse(value);
  if (!error) return data;
  const field = error.issues[0]?.path.find((step) => typeof step === 'string');
  throw new Unreadable(`Its array's metadata has no valid ${field ?? 'codec or grid'}.`);
}

function filterOf(codec: Codec, type: ZarrArray['type'], chunk: number[]): FilterUse {
  const { cname = 'lz4', elementsize = 4, dtype, astype, location } = codec;
  const id = codec.id.replace(/^numcodecs\./, '');
  if (PLAIN_FILTERS.includes(id) && location !== 'start') return [id];
  if (id === 'blosc' && BLOSC_CODECS.includes(cname)) return [id];
  if (id === 'shuffle') return [id, elementsize];
  const { sample, elementBytes } = type;
  const keepsType =
    numpyType(dtype ?? '')?.elementBytes === elementBytes && (astype ?? dtype) === dtype;
  if (id === 'delta' && keepsType && sample && sample.encoding !== 'float')
    return ['difference', elementBytes, 1, product(chunk), Number(sample.bigEndian)];
  const name = COMPRESSION_NAMES.get(id === 'blosc' ? cname : id) ?? 'a codec that has no filter';
  throw new Unreadable(`Its array is compressed with ${name}, which is not unwrapped.`);
}

function typeOf(text: unknown): ZarrArray['type'] {
  const fields = recordFields.safeParse(text).data ?? [];
  const type =
    typeof text === 'string'
      ? numpyType(text)
      : numpyRecordType(fields.map(([, own, shape = []]) => [own, product(shape)]));
  if (!type) throw new Unreadable(NO_MODEL);
  return type;
}

export function parseVersion2(json: unknown): ZarrArray {
  const { shape, chunks, dtype, order, compressor, filters, dimension_separator } = parsed(
    version2,
    json,
  );
  const type = typeOf(dtype);
  const axes = [...shape.keys()];
  return {
    ...{ type, sizes: shape, chunk: chunks, file: chunks },
    order: order === 'C' ? axes : axes.reverse(),
    filters: [...(filters ?? []), ...(compressor ? [compressor] : [])].map((codec) =>
      filterOf(codec, type, chunks),
    ),
    separator: dimension_separator ?? undefined,
  };
}

function codecOf(value: unknown): Codec {
  const one = parsed(named, value);
  return typeof one === 'string' ? { id: one } : { ...one.configuration, id: one.name };
}

function numpyTextOf(dataType: unknown, endian?: string): string | undefined {
  const [, kind, bits] = (typeof dataType === 'string' && DATA_TYPE.exec(dataType)) || [];
  return kind && `${endian === 'big' ? '>' : '<'}${kind[0]}${Number(bits || 8) / 8}`;
}

function transposed(order: number[], codec: Codec): number[] {
  const by = codec.order === 'F' ? order.map((_, at) => order.length - 1 - at) : codec.order;
  const isPermutation =
    Array.isArray(by) && String(by.toSorted((a, b) => a - b)) === String([...order.keys()]);
  if (!isPermutation) throw new Unreadable('Its axes are in no known order.');
  return by.map((axis: number) => order[axis] ?? NaN);
}

export function parseVersion3(json: unknown): ZarrArray {
  const {
    shape,
    data_type,
    chunk_grid,
    chunk_key_encoding,
    codecs: outer,
  } = parsed(version3, json);
  const file = parsed(sizes, codecOf(chunk_grid).chunk_shape);
  const [first] = outer.map(codecOf);
  const shard = outer.length === 1 && first?.id === 'sharding_indexed' ? first : undefined;
  const chunk = shard?.chunk_shape ?? file;
  const codecs = (shard?.codecs ?? outer).map(codecOf);
  const type = typeOf(numpyTextOf(data_type, codecs.find(({ id }) => id === 'bytes')?.endian));
  const isOfLayout = ({ id }: Codec): boolean => id === 'bytes' || id === 'transpose';
  const keys = codecOf(chunk_key_encoding);
  return {
    ...{ type, sizes: shape, chunk, file },
    order: codecs.filter(({ id }) => id === 'transpose').reduce(transposed, [...shape.keys()]),
    filters: codecs
      .filter((codec) => !isOfLayout(codec))
      .map((codec) => filterOf(codec, type, chunk)),
    index: shard && {
      isFirst: shard.index_location === 'start',
      checksumBytes:
        4 * (shard.index_codecs ?? []).filter((one) => codecOf(one).id === 'crc32c').length,
    },
    prefix: keys.id === 'v2' ? undefined : 'c',
    separator: keys.separator ?? (keys.id === 'v2' ? '.' : '/'),
  };
}
