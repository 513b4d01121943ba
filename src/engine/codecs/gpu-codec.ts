import type { Transform } from '../frames/node.js';
import type { Block, CodecOptions, Encoded } from './encoder.js';

export interface GpuEncodeTile {
  block: Block;
  /** One of the codec's `modes`, whose encoder accepts the block. */
  mode: string;
  options: CodecOptions;
}

export interface GpuDecodeTile {
  body: Uint8Array;
  inputs: Uint8Array[];
  output: Uint8Array;
}

/** A codec's way onto the GPU. `native` is the CUDA addon. A method throws if the device fails. */
export interface GpuCodec<Functions = never> {
  readonly transform: Transform;
  /** The modes that it encodes and recovers. */
  readonly modes: readonly string[];
  /** Whether `--device auto` sends it work. `--device cuda` always does. */
  readonly automatic: boolean;
  /** Just what the CPU's encoder gives, but with each body in a buffer of its own size. */
  encode(native: Functions, tiles: GpuEncodeTile[]): Encoded[];
  /** For each tile, whether it was well formed. The CPU then names the fault of one that was not. */
  decode(native: Functions, tiles: GpuDecodeTile[]): boolean[];
}
