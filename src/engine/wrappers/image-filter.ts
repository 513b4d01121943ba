// Filters whose chunk is one whole image, with the size that their settings give.
import { addon } from '../base/addon.js';
import { NO_RECIPE, roomFor, type Filter, type Unwrapped } from './filter.js';

interface ImageLayout {
  columns: number;
  rows: number;
  components: number;
  sampleBytes: number;
  isSigned: boolean;
}

/** Fills `content` and returns the recipe. */
export type NativeUnwrap<Layout> = (
  layout: Layout,
  stored: Uint8Array,
  content: Uint8Array,
  earlier: Uint8Array,
) => Uint8Array;

export type NativeRebuild<Layout> = (
  layout: Layout,
  content: Uint8Array,
  recipe: Uint8Array,
  mostBytes: number,
) => Uint8Array;

type Codec = 'JpegLossless' | 'JpegLs' | 'DicomRle';
type ImageFunctions = Record<`unwrap${Codec}`, NativeUnwrap<ImageLayout>> &
  Record<`rebuild${Codec}`, NativeRebuild<ImageLayout>>;

interface ImageFormat {
  name: string;
  title: string;
  codec: Codec;
  /** The values that a sample's size may have. */
  sampleBytes: number[];
  /** Whether a fifth setting says if samples are signed. */
  hasSign: boolean;
}

const MAX_COMPONENTS = 4;

function layoutOf(format: ImageFormat, settings: readonly number[]): ImageLayout {
  const [columns = 0, rows = 0, components = 0, sampleBytes = 0, sign = 0] = settings;
  const isValid =
    settings.length === (format.hasSign ? 5 : 4) &&
    [columns, rows, components].every((size) => Number.isInteger(size) && size > 0) &&
    components <= MAX_COMPONENTS &&
    format.sampleBytes.includes(sampleBytes) &&
    (sign === 0 || sign === 1);
  if (!isValid) throw new Error(`its pixels are of a kind that is not read from ${format.title}`);
  return { columns, rows, components, sampleBytes, isSigned: sign === 1 };
}

export function imageFilter(format: ImageFormat): Filter {
  function unwrap(
    stored: Uint8Array,
    settings: readonly number[],
    mostBytes: number,
    earlier: Uint8Array = NO_RECIPE,
  ): Unwrapped {
    const layout = layoutOf(format, settings);
    const { columns, rows, components, sampleBytes } = layout;
    const content = roomFor(columns * rows * components * sampleBytes, mostBytes);
    const native = addon<ImageFunctions>()[`unwrap${format.codec}`];
    return { content, recipe: native(layout, stored, content, earlier) };
  }
  return {
    name: format.name,
    title: format.title,
    decode: (stored, settings, mostBytes) => unwrap(stored, settings, mostBytes).content,
    unwrap,
    rebuild(content, settings, recipe, mostBytes) {
      const native = addon<ImageFunctions>()[`rebuild${format.codec}`];
      return native(layoutOf(format, settings), content, recipe, mostBytes);
    },
  };
}
