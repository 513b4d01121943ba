import { decodeFirst, encode } from 'cborg';
import * as z from 'zod/mini';
import { damage } from '../base/errors.js';
import { FrameKind, contentOf, joinFrame, unsealed, type UnsealedFrame } from './frame.js';
import { LIMITS } from './limits.js';
import type { FrameNode } from './node.js';
import { count, parseStored } from './schema.js';

export interface DataFrame {
  mode: string;
  modelBytes: number;
  payloadBytes: number;
  /** The numbers of the earlier frames that it needs. */
  needs: number[];
  root: FrameNode;
}

const nodeRow = z.tuple([z.string(), count(), count(LIMITS.nodeBytes), count(), count()]);
const dataHeader = z.tuple([
  z.string(),
  count(),
  count(),
  z.array(count()).check(z.maxLength(LIMITS.needs)),
  z.array(nodeRow).check(z.maxLength(LIMITS.nodes)),
]);

function preorder(node: FrameNode): FrameNode[] {
  return [node, ...node.inputs.flatMap(preorder)];
}

export function buildDataFrame(frame: DataFrame, buffer?: Buffer): UnsealedFrame {
  return unsealed(joinDataFrame(frame, buffer));
}

export function joinDataFrame(frame: DataFrame, buffer?: Buffer): Buffer {
  const nodes = preorder(frame.root);
  const header: z.infer<typeof dataHeader> = [
    frame.mode,
    frame.modelBytes,
    frame.payloadBytes,
    frame.needs,
    nodes.map((node) => [
      node.transform,
      node.version,
      node.size,
      node.body.length,
      node.inputs.length,
    ]),
  ];
  return joinFrame(FrameKind.data, [encode(header), ...nodes.map((node) => node.body)], buffer);
}

export function parseDataFrame(frame: Uint8Array): DataFrame {
  let bodies: Uint8Array = new Uint8Array();
  const [mode, modelBytes, payloadBytes, needs, rows] = parseStored('a frame', dataHeader, () => {
    const [header, rest] = decodeFirst(contentOf(frame)) as [unknown, Uint8Array];
    bodies = rest;
    return header;
  });
  if (rows.reduce((sum, row) => sum + row[2], 0) > LIMITS.treeBytes) {
    throw damage('a frame decodes to more than the format allows');
  }

  let nextRow = 0;
  let nextByte = 0;
  const readNode = (): FrameNode => {
    const row = rows[nextRow++];
    if (!row) throw damage('a frame lacks one of its steps');
    const [transform, version, size, bodyBytes, inputCount] = row;
    const body = bodies.subarray(nextByte, (nextByte += bodyBytes));
    const inputs: FrameNode[] = [];
    while (inputs.length < inputCount) inputs.push(readNode());
    return { transform, version, size, body, inputs };
  };
  const root = readNode();
  if (nextRow !== rows.length || nextByte !== bodies.length) {
    throw damage("a frame's steps do not fill it");
  }
  return { mode, modelBytes, payloadBytes, needs, root };
}
