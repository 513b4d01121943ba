import type { Merged } from '../base/collections.js';
import type { Shape } from '../layout/shape.js';
import { chunksTransform } from './chunks/transform.js';
import type { Codec } from './codec.js';
import { decimalsTransform } from './decimals/transform.js';
import { gpxCodec } from './gpx/codec.js';
import { grammarCodec } from './grammar/codec.js';
import { readsCodec } from './reads/codec.js';
import { numbersTransform } from './numbers/transform.js';
import { recordsTransform } from './records/records.js';
import { storeCodec } from './store/codec.js';
import { volumeCodec } from './volume/codec.js';
import { waveformCodec } from './waveform/codec.js';
import { zstdCodec } from './zstd/codec.js';

/** Every codec, in the order in which their modes are offered. */
export const CODECS = [
  gpxCodec,
  waveformCodec,
  volumeCodec,
  grammarCodec,
  readsCodec,
  zstdCodec,
  storeCodec,
] as const;

const all: readonly Codec[] = CODECS;

export const TRANSFORMS = [
  ...all.flatMap(({ transforms }) => transforms),
  chunksTransform,
  numbersTransform,
  decimalsTransform,
  recordsTransform,
];
export const ENCODERS = all.flatMap(({ encoders = [] }) => encoders);
/** The encoders made for one shape, which `auto` tries first. */
export const SPECIALISTS = all.flatMap(({ specialty, encoders = [] }) =>
  specialty ? encoders : [],
);
export const GPU_CODECS = all.flatMap(({ gpu }) => gpu ?? []);

export const CODEC_OPTIONS = Object.assign({}, ...all.map(({ options }) => options)) as Merged<
  Extract<(typeof CODECS)[number], { options: unknown }>['options']
>;

export function codecOf(mode: string | null): Codec | undefined {
  return all.find(({ modes }) => mode !== null && Object.hasOwn(modes, mode));
}

/** The codec that `auto` gives a shape to. */
export function specialistFor(shape: Shape): Codec | undefined {
  return all.find(({ specialty }) => specialty === shape.kind);
}
