// Codes a block of chunks as the arrays that they make up, with a recipe that rebuilds them.
import { groupsOf, sum } from '../../base/collections.js';
import { makeNode, treeBodyBytes } from '../../frames/node.js';
import type { ChunkedArray } from '../../layout/array.js';
import { shapeKey, shapeOfArray } from '../../layout/array-shape.js';
import { cutIntoBlocks } from '../../layout/blocks.js';
import { inBytes } from '../../layout/box.js';
import { BLOCK_BYTES, BYTES, unitBytes, type ChunksShape, type Shape } from '../../layout/shape.js';
import type { Block, Selection } from '../encoder.js';
import { encodeParts, selectionOfParts, type EncodePart } from '../parts.js';
import { zstdNode } from '../zstd/encoder.js';
import { boxesOf, bytesOfBox, fillBox, type Box } from './boxes.js';
import { encodeRecipe, type ChunksRecipe } from './recipe.js';
import { chunksTransform } from './transform.js';
import { unwrapChunks, type OpenChunk } from './unwrap.js';

/** Each shape takes a step or two, of the 64 that a frame may have. Smaller ones go as plain bytes. */
const MAX_SHAPES = 24;
/** Where unwrapping saves less than this share, the block is also tried as it is. */
const CLEAR_GAIN = 0.1;
const NO_GAIN = 'Some of its compressed data stays as it is, because that takes less room.';

/** Boxes of one shape, which are coded one after another. */
interface Run {
  shape: Shape;
  boxes: Box<OpenChunk>[];
  bytes: number;
}

function codableShape({ array, extent }: Box<OpenChunk>): Shape {
  const shape = shapeOfArray(array, extent);
  // Cut at its channels, such a record would take more steps than a frame may have.
  const isTooLong = shape.kind === 'recording' && unitBytes(shape) > BLOCK_BYTES;
  return isTooLong ? shapeOfArray(array, extent.slice(-1)) : shape;
}

function shapesIn({ shape, bytes }: Run): number {
  if (shape.kind !== 'records') return 1;
  return [...cutIntoBlocks({ offset: 0, length: bytes, shape })].length * (1 + shape.parts.length);
}

function runOf(boxes: Box<OpenChunk>[], shape: Shape): Run {
  return { shape, boxes, bytes: sum(boxes, bytesOfBox) };
}

/** The largest comes first. */
function runsOf(arrays: ChunkedArray[], chunks: OpenChunk[]): Run[] {
  const boxes = groupsOf(chunks, ({ array }) => array)
    .flatMap((own) => boxesOf(arrays[own[0]?.array ?? 0] as ChunkedArray, own))
    .sort((a, b) => (a.array.position ?? 0) - (b.array.position ?? 0));
  const runs = groupsOf(boxes, ({ array, extent }) => shapeKey(array, extent))
    .map((alike) => runOf(alike, codableShape(alike[0] as Box<OpenChunk>)))
    .sort((a, b) => b.bytes - a.bytes);
  let room = MAX_SHAPES;
  const fitting = runs.filter((run) => (room -= shapesIn(run)) >= 0).length;
  const rest = runs.splice(fitting).flatMap((run) => run.boxes);
  return rest.length > 0 ? [...runs, runOf(rest, BYTES)] : runs;
}

/** Kept between blocks, since fresh pages are slow. */
let keptContent: Uint8Array | undefined;

function encodeRun({ shape, boxes, bytes }: Run, encode: EncodePart): Selection[] {
  const content =
    bytes <= BLOCK_BYTES
      ? (keptContent ??= Buffer.allocUnsafeSlow(BLOCK_BYTES)).subarray(0, bytes)
      : Buffer.allocUnsafeSlow(bytes);
  let at = 0;
  for (const box of boxes) fillBox(box, content.subarray(at, (at += bytesOfBox(box))));
  return encodeParts(content, shape, encode);
}

function describe(boxes: Box<OpenChunk>[], chunks: OpenChunk[]): ChunksRecipe {
  const forms: ChunksRecipe['forms'] = [];
  const formNumbers = new Map<string, number>();
  const formOf = ({ chunking, elementBytes }: ChunkedArray): number => {
    const form: (typeof forms)[number] = [inBytes(chunking.sizes, elementBytes), chunking.filters];
    const key = JSON.stringify(form);
    if (!formNumbers.has(key)) formNumbers.set(key, forms.push(form) - 1);
    return formNumbers.get(key) ?? NaN;
  };
  const slots = new Map(boxes.flatMap((box) => box.chunks).map((chunk, slot) => [chunk, slot]));
  const stale = boxes.flatMap((box) => box.stale);
  const slotAt = (row: number): number => slots.get(chunks[row] as OpenChunk) ?? -1;
  const endAt = (row: number): number => (chunks[row]?.offset ?? 0) + (chunks[row]?.length ?? 0);
  return {
    forms,
    boxes: boxes.map(({ array, extent }) => [formOf(array), inBytes(extent, array.elementBytes)]),
    gaps: chunks.map(({ offset }, row) => offset - endAt(row - 1)),
    lengths: chunks.map(({ length }) => length),
    jumps: chunks.map((_, row) => slotAt(row) - slotAt(row - 1) - 1),
    skipped: chunks.map(({ skipped }) => skipped),
    missing: chunks.map(({ missing }) => missing),
    stale: chunks.map((_, row) => stale[slotAt(row)] ?? 0),
    recipes: chunks.flatMap(({ recipes }) => recipes),
  };
}

function bytesBetween(block: Uint8Array, chunks: OpenChunk[]): Uint8Array {
  const gaps: Uint8Array[] = [];
  let end = 0;
  for (const { offset, length } of chunks) {
    if (offset > end) gaps.push(block.subarray(end, offset));
    end = offset + length;
  }
  return Buffer.concat([...gaps, block.subarray(end)]);
}

function encodeUnwrapped(
  { bytes }: Block,
  { arrays }: ChunksShape,
  chunks: OpenChunk[],
  encode: EncodePart,
): Selection {
  const runs = runsOf(arrays, chunks);
  const coded = runs.flatMap((run) => encodeRun(run, encode));
  const boxes = runs.flatMap((run) => run.boxes);
  const inputs = [
    zstdNode(encodeRecipe(describe(boxes, chunks))),
    zstdNode(bytesBetween(bytes, chunks)),
    ...coded.map(({ root }) => root),
  ];
  return selectionOfParts(makeNode(chunksTransform, bytes.length, new Uint8Array(), inputs), coded);
}

/** A general codec may do better on single bits than a model does on a byte for each. */
function isMask({ chunking: { filters } }: ChunkedArray): boolean {
  return (
    filters.length === 1 && filters.every(([name, bits]) => name === 'packed-bits' && bits === 1)
  );
}

/** `encode` codes a block of any other shape. */
export function encodeChunks(block: Block, shape: ChunksShape, encode: EncodePart): Selection {
  const { chunks, remarks } = unwrapChunks(block, shape);
  const unwrapped = chunks.length > 0 && encodeUnwrapped(block, shape, chunks, encode);
  const bytes = unwrapped ? treeBodyBytes(unwrapped.root) : Infinity;
  const isClearGain = bytes < (1 - CLEAR_GAIN) * block.bytes.length && !shape.arrays.some(isMask);
  if (unwrapped && isClearGain) return { ...unwrapped, remarks };
  const plain = encode({ ...block, shape: BYTES });
  if (!unwrapped) return { ...plain, remarks };
  if (bytes < treeBodyBytes(plain.root)) return { ...unwrapped, remarks };
  if (shape.arrays.every(isMask)) return plain;
  return { ...plain, remarks: block.cuts.map((_, part) => ({ part, text: NO_GAIN })) };
}
