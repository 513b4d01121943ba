import type { OptionTable } from '../base/option.js';
import type { Transform } from '../frames/node.js';
import type { DataKind } from '../layout/data-kinds.js';
import type { Region, Shape } from '../layout/shape.js';
import type { Coder, CoderContext } from './coder.js';
import type { Encoder } from './encoder.js';
import type { GpuCodec } from './gpu-codec.js';

export interface ModeInfo {
  /** One sentence, for someone who chooses a mode. */
  description: string;
  /** The subject of "... scored best." */
  method?: string;
  /** The kinds of data that it is worth offering for. */
  kinds: readonly DataKind[];
  /** It only chooses among the codec's other modes, so no frame is in this mode. */
  selects?: true;
}

/** All that the engine knows of a codec. Each one has a folder here, and a line in `registry.ts`. */
export interface Codec {
  readonly modes: Readonly<Record<string, ModeInfo>>;
  readonly options?: OptionTable;
  /** The steps that its frames name. A released one stays for good. */
  readonly transforms: readonly Transform[];
  /** The shape that it is made for, and that `auto` gives to it. */
  readonly specialty?: Shape['kind'];
  /** How it sees a file with these regions. Without this, it takes only files that have its specialty. */
  regionsOf?(regions: Region[], fileBytes: number): Region[];

  /** A codec either has encoders, which code each block by itself... */
  readonly encoders?: readonly Encoder[];
  readonly gpu?: GpuCodec;
  /** ...or codes a job's files together, and keeps state across them. */
  openCoder?(context: CoderContext): Promise<Coder>;
  /** For such a codec, about what some bytes of its specialty would take alone. */
  likelyBytes?(bytes: Uint8Array): number;
}
