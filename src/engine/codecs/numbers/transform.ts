// Restores samples from the integers that stand for them. See docs/format/numbers.md.
import { addon } from '../../base/addon.js';
import { asBuffer } from '../../base/bytes.js';
import { damage } from '../../base/errors.js';
import { LIMITS } from '../../frames/limits.js';
import type { Transform } from '../../frames/node.js';
import { zstdCompress, zstdExpand } from '../zstd/encoder.js';

/** Samples are dealt to `count` groups in turn, `run` at a time. */
export type Groups = [run: number, count: number];

interface Side {
  maps: Uint8Array;
  remainders: Uint8Array;
  /** For floats, about what the codecs would spend beyond the integers without this step. */
  bytesOtherwise?: number;
}

type Form = [typeCode: number, ...Groups];

/** Documented in native/codecs/numbers/numbers.h. Each fills its last argument. */
interface NumberFunctions {
  splitNumbers(
    ...all: [...Form, areSlices: boolean, samples: Uint8Array, integers: Uint8Array]
  ): Side | undefined;
  joinNumbers(
    ...all: [
      ...Form,
      integers: Uint8Array,
      maps: Uint8Array,
      remainders: Uint8Array,
      samples: Uint8Array,
    ]
  ): void;
}

const At = { run: 1, count: 5, mapsLength: 9, maps: 13 } as const;

export const numbersAddon = (): NumberFunctions => addon();

/** The streams lie in the body, since a frame of chunks has room for only two steps for each shape. */
export function numbersBody([typeCode, run, count]: Form, { maps, remainders }: Side): Uint8Array {
  const packedMaps = zstdCompress(maps);
  const head = Buffer.alloc(At.maps);
  head.writeUInt8(typeCode);
  head.writeUInt32LE(run, At.run);
  head.writeUInt32LE(count, At.count);
  head.writeUInt32LE(packedMaps.length, At.mapsLength);
  return Buffer.concat([
    head,
    packedMaps,
    remainders.length > 0 ? zstdCompress(remainders) : remainders,
  ]);
}

export const numbersTransform: Transform = {
  name: 'numbers',
  version: 1,
  decode(body, [integers, another], output) {
    const head = asBuffer(body);
    const end = At.maps + head.readUInt32LE(At.mapsLength);
    if (!integers || another || end > body.length) throw damage('a numbers step is malformed');
    const expand = (frame: Uint8Array): Uint8Array =>
      frame.length > 0 ? zstdExpand(frame, LIMITS.nodeBytes) : frame;
    numbersAddon().joinNumbers(
      head.readUInt8(),
      head.readUInt32LE(At.run),
      head.readUInt32LE(At.count),
      integers,
      expand(body.subarray(At.maps, end)),
      expand(body.subarray(end)),
      output,
    );
  },
};
