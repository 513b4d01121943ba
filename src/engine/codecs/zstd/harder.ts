// Codes the Zstandard steps of a frame again, as hard as an allowance of work pays for.
import { sum } from '../../base/collections.js';
import { treeBodyBytes, type FrameNode } from '../../frames/node.js';
import type { Encoded } from '../encoder.js';
import { brotliNode } from './brotli.js';
import { zstdExpand, zstdNode, zstdTransform } from './encoder.js';

const KIB = 1024;

/** The frames that follow a block wait for it, and so does a job that is cancelled. */
const MOST_BLOCK_WORK = 2_000_000;
/** Neither a shorter body, nor one that is nearly as long as its bytes, has much to give. */
const LEAST_BODY_BYTES = 128;
const NOISE = 0.97;

/** Work is in nominal microseconds. It is worked out from sizes, and never measured. */
interface Setting {
  code(bytes: Uint8Array): FrameNode;
  /** The work for each byte, and for each byte that the quick setting made of them. */
  work: [perByte: number, perBodyByte: number];
  /** Below the first it is no better than the quick one; above the second it takes too much memory or time. */
  sizes: [least: number, most: number];
  isBrotli?: true;
}

/** The hardest comes first. */
const SETTINGS: Setting[] = [
  { code: (bytes) => brotliNode(bytes, 11), work: [1, 3], sizes: [0, 256 * KIB], isBrotli: true },
  {
    code: (bytes) => brotliNode(bytes, 10),
    work: [0.07, 1.4],
    sizes: [0, 4096 * KIB],
    isBrotli: true,
  },
  { code: (bytes) => zstdNode(bytes, 19), work: [0.35, 0.5], sizes: [0, 2048 * KIB] },
  { code: (bytes) => zstdNode(bytes, 16), work: [0.06, 0.3], sizes: [0, Infinity] },
  { code: (bytes) => zstdNode(bytes, 9), work: [0.005, 0.04], sizes: [512 * KIB + 1, Infinity] },
];

function promisingSteps(node: FrameNode): FrameNode[] {
  if (node.transform !== zstdTransform.name) return node.inputs.flatMap(promisingSteps);
  const { length } = node.body;
  return length >= LEAST_BODY_BYTES && length < NOISE * node.size ? [node] : [];
}

function recoded(step: FrameNode, allowance: number, allowsBrotli: boolean): FrameNode {
  const { size, body } = step;
  const setting = SETTINGS.find(
    ({ work: [perByte, perBodyByte], sizes: [least, most], isBrotli }) =>
      (allowsBrotli || !isBrotli) &&
      size >= least &&
      size <= most &&
      perByte * size + perBodyByte * body.length <= allowance,
  );
  const harder = setting?.code(zstdExpand(body, size));
  return harder && harder.body.length < body.length ? harder : step;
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
  const rebuilt = (node: FrameNode): FrameNode =>
    steps.includes(node)
      ? recoded(node, perBodyByte * node.body.length, allowsBrotli)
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
