// Codes the Zstandard steps of a frame again, as hard as an allowance of work pays for.
import { sum } from '../../base/collections.js';
import { KIB } from '../../base/units.js';
import { treeBodyBytes, type FrameNode } from '../../frames/node.js';
import type { Encoded } from '../encoder.js';
import { brotliNode } from './brotli.js';
import { zstdExpand, zstdNode, zstdTransform } from './encoder.js';

/** The frames that follow a block wait for it, and so does a job that is cancelled. */
const MOST_BLOCK_WORK = 2_000_000;
/** Long stretches of padding take a setting long, and leave it little to save. */
const MOST_WORK_PER_BODY_BYTE = 10;
const BROTLI_START_WORK = 1500;
/** Neither a shorter body, nor one that is nearly as long as its bytes, has much to give. */
const LEAST_BODY_BYTES = 128;
const NOISE = 0.97;
const MOST_SAVING = 0.22;

/** Work is in nominal microseconds. It is worked out from sizes, and never measured. */
interface Setting {
  /** Each is tried: a higher quality finds fewer repeats in some tables. */
  brotliQualities?: number[];
  zstdLevel?: number;
  /** The work for each byte, and for each byte that the quick setting made of them. */
  work: [perByte: number, perBodyByte: number];
  /** Below the first it is no better than the quick one; above the second it takes too much memory or time. */
  sizes: [least: number, most: number];
}

/** The hardest comes first. */
const SETTINGS: Setting[] = [
  { brotliQualities: [9, 11], work: [1, 3.3], sizes: [0, 256 * KIB] },
  { brotliQualities: [9, 10], work: [0.12, 1.7], sizes: [0, 4096 * KIB] },
  { brotliQualities: [9], zstdLevel: 16, work: [0.09, 0.6], sizes: [0, 4096 * KIB] },
  { zstdLevel: 19, work: [0.35, 0.5], sizes: [0, 2048 * KIB] },
  { zstdLevel: 16, work: [0.06, 0.3], sizes: [0, Infinity] },
  { zstdLevel: 9, work: [0.005, 0.04], sizes: [512 * KIB + 1, Infinity] },
];

function promisingSteps(node: FrameNode): FrameNode[] {
  if (node.transform !== zstdTransform.name) return node.inputs.flatMap(promisingSteps);
  const { length } = node.body;
  return length >= LEAST_BODY_BYTES && length < NOISE * node.size ? [node] : [];
}

/** About the least that a tree may come to. The more its steps have shrunk, the more they have left to give. */
export function leastHarderBytes(root: FrameNode): number {
  const saving = ({ body, size }: FrameNode): number =>
    MOST_SAVING * (1 - body.length / size) * body.length;
  return treeBodyBytes(root) - sum(promisingSteps(root), saving);
}

function recoded(step: FrameNode, allowance: number, allowsBrotli: boolean): FrameNode {
  const { size, body } = step;
  const setting = SETTINGS.find(
    ({ work: [perByte, perBodyByte], sizes: [least, most], brotliQualities }) =>
      (allowsBrotli || !brotliQualities) &&
      size >= least &&
      size <= most &&
      (brotliQualities ? BROTLI_START_WORK : 0) + perByte * size + perBodyByte * body.length <=
        allowance,
  );
  if (!setting) return step;
  const { brotliQualities = [], zstdLevel } = setting;
  const bytes = zstdExpand(body, size);
  const results = brotliQualities.map((quality) => brotliNode(bytes, quality));
  if (zstdLevel) results.push(zstdNode(bytes, zstdLevel));
  return results.reduce((best, one) => (one.body.length < best.body.length ? one : best), step);
}

/** The steps share the allowance by the lengths of their bodies. */
export function codedHarder<Result extends Encoded>(
  encoded: Result,
  allowance: number,
  allowsBrotli = true,
): Result {
  const steps = allowance > 0 ? promisingSteps(encoded.root) : [];
  if (steps.length === 0) return encoded;
  const perBodyByte = Math.min(allowance, MOST_BLOCK_WORK) / sum(steps, ({ body }) => body.length);
  const rate = Math.min(perBodyByte, MOST_WORK_PER_BODY_BYTE);
  const rebuilt = (node: FrameNode): FrameNode =>
    steps.includes(node)
      ? recoded(node, rate * node.body.length, allowsBrotli)
      : { ...node, inputs: node.inputs.map(rebuilt) };
  const root = rebuilt(encoded.root);
  const saved = treeBodyBytes(encoded.root) - treeBodyBytes(root);
  const fromPayload = Math.min(saved, encoded.payloadBytes);
  return {
    ...encoded,
    root,
    modelBytes: Math.max(0, encoded.modelBytes - (saved - fromPayload)),
    payloadBytes: encoded.payloadBytes - fromPayload,
    scores: encoded.scores?.map((score) =>
      score.mode === encoded.mode ? { ...score, bytes: Math.max(0, score.bytes - saved) } : score,
    ),
  };
}
