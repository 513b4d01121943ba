// Codes the numbers in a text as samples, and what lies around them as bytes.
import { makeNode, treeBodyBytes } from '../../frames/node.js';
import { evenRecording } from '../../layout/records.js';
import {
  BYTES,
  unitBytes,
  type DecimalsShape,
  type SampleType,
  type Shape,
} from '../../layout/shape.js';
import type { Block, Selection } from '../encoder.js';
import { encodeParts, selectionOfParts, type EncodePart } from '../parts.js';
import { estimateZstd } from '../sampling.js';
import { zstdCompress, zstdNode } from '../zstd/encoder.js';
import { decimalsAddon, decimalsTransform } from './transform.js';

const INTEGER: SampleType = { encoding: 'signed', bits: 32, bigEndian: false };
/** The text is coded as it is too, unless Zstandard's estimate is this many times larger. */
const CLEAR_LEAD = 1.4;
const TRIAL = { fromBytes: 2 * 1024 * 1024, bytes: 256 * 1024, mostShare: 1.1 };

function shapeOfIntegers({ columns, slice }: DecimalsShape, bytes: number): Shape {
  const volume = slice && ({ kind: 'volume', sample: INTEGER, ...slice } as const);
  return volume && unitBytes(volume) <= bytes ? volume : evenRecording(INTEGER, columns || 1);
}

function encodeNumbers(
  bytes: Uint8Array,
  shape: DecimalsShape,
  encode: EncodePart,
): Selection | undefined {
  const point = shape.point.charCodeAt(0);
  const { skeleton, integers } = decimalsAddon().splitDecimals(bytes, shape.columns, point);
  if (integers.length === 0) return undefined;
  const own = shapeOfIntegers(shape, integers.length);
  // A block may end inside a slice.
  const length = Math.ceil(integers.length / unitBytes(own)) * unitBytes(own);
  const whole =
    length > integers.length ? Buffer.alloc(length).fill(integers, 0, integers.length) : integers;
  const parts = encodeParts(whole, own, encode);
  const inputs = [zstdNode(skeleton), ...parts.map(({ root }) => root)];
  return selectionOfParts(
    makeNode(decimalsTransform, bytes.length, new Uint8Array(), inputs),
    parts,
  );
}

/** Whether the middle of a long block does clearly better as text. */
function failsTrial({ bytes }: Block, shape: DecimalsShape, encode: EncodePart): boolean {
  if (bytes.length < TRIAL.fromBytes) return false;
  const excerpt = bytes.subarray(bytes.length >> 1).subarray(0, TRIAL.bytes);
  const numbers = encodeNumbers(excerpt, shape, encode);
  return !numbers || numbers.payloadBytes > TRIAL.mostShare * zstdCompress(excerpt).length;
}

/** `harder` is for the skeleton. */
export function encodeDecimals(
  block: Block,
  shape: DecimalsShape,
  encode: EncodePart,
  harder: (coded: Selection) => Selection,
): Selection {
  const plain = (): Selection => encode({ ...block, shape: BYTES });
  const quick = failsTrial(block, shape, encode)
    ? undefined
    : encodeNumbers(block.bytes, shape, encode);
  if (!quick) return plain();
  const numbers = harder(quick);
  const bytes = treeBodyBytes(numbers.root);
  const estimate = estimateZstd(block, CLEAR_LEAD * bytes);
  if (estimate && estimate.bytes > CLEAR_LEAD * bytes)
    return { ...numbers, scores: [{ mode: numbers.mode, bytes }, estimate] };
  const text = plain();
  if (treeBodyBytes(text.root) <= bytes) return text;
  const rivals = text.scores.filter(({ mode }) => mode !== numbers.mode);
  return { ...numbers, scores: [{ mode: numbers.mode, bytes }, ...rivals] };
}
