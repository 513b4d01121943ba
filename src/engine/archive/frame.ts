import { createHash } from 'node:crypto';
import { decodeFirst, encode } from 'cborg';
import * as z from 'zod/mini';
import type { FrameNode } from '../codecs/node.js';
import { damage } from '../errors.js';
import { copyBytes } from '../layout/copy-bytes.js';
import { CODED_MODES, type CodedMode } from '../modes.js';
import { LIMITS } from './limits.js';
import { count, parseStored } from './schema.js';

export const SYNC_MARK = Buffer.from([0xc0, 0x1d, 0xf7, 0xa3]);
/** The sync mark, the kind and the frame's whole length. */
export const PREFIX_BYTES = 9;
export const DIGEST_BYTES = 16;

export const FrameKind = {
  data: 1,
  root: 2,
  page: 3,
  commit: 4,
  parity: 5,
  journal: 6,
  job: 7,
} as const;
export type FrameKind = (typeof FrameKind)[keyof typeof FrameKind];

/** A whole frame but for its digest, which waits for the frame's offset. */
export interface UnsealedFrame {
  bytes: Uint8Array;
  contentHash: Uint8Array;
}

export interface FramePlace {
  kind: FrameKind;
  offset: number;
  length: number;
}

export interface DataFrame {
  mode: CodedMode;
  modelBytes: number;
  payloadBytes: number;
  /** The numbers of the earlier frames that it needs. */
  needs: number[];
  root: FrameNode;
}

export function sha256(bytes: Uint8Array): Buffer {
  return createHash('sha256').update(bytes).digest();
}

export function asBuffer(bytes: Uint8Array): Buffer {
  return Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length);
}

export function buildFrame(kind: FrameKind, parts: Uint8Array[]): UnsealedFrame {
  const length = parts.reduce((sum, part) => sum + part.length, PREFIX_BYTES + DIGEST_BYTES);
  if (length > LIMITS.frameBytes) throw new RangeError(`a frame of ${length} bytes is too long`);
  const bytes = Buffer.allocUnsafeSlow(length);
  bytes.set(SYNC_MARK);
  bytes[SYNC_MARK.length] = kind;
  let at = bytes.writeUInt32LE(length, SYNC_MARK.length + 1);
  for (const part of parts) {
    copyBytes(part, bytes, at);
    at += part.length;
  }
  return unsealed(bytes);
}

export function unsealed(bytes: Uint8Array): UnsealedFrame {
  return { bytes, contentHash: sha256(bytes.subarray(0, -DIGEST_BYTES)) };
}

/** The digest covers the offset, so that the frames of an archive stored in this one fool no scan. */
function digestAt(offset: number, contentHash: Uint8Array): Buffer {
  const message = Buffer.alloc(8 + contentHash.length);
  message.set(contentHash, message.writeBigUInt64LE(BigInt(offset)));
  return sha256(message).subarray(0, DIGEST_BYTES);
}

export function seal({ bytes, contentHash }: UnsealedFrame, offset: number): Uint8Array {
  bytes.set(digestAt(offset, contentHash), bytes.length - DIGEST_BYTES);
  return bytes;
}

export function kindOf(frame: Uint8Array): FrameKind {
  return frame[SYNC_MARK.length] as FrameKind;
}

export function digestOf(frame: Uint8Array): Uint8Array {
  return frame.subarray(-DIGEST_BYTES);
}

export function isSealed(frame: Uint8Array, offset: number): boolean {
  return sealedOffset(frame, [offset]) !== undefined;
}

/** Which of these offsets a frame was written at, if it is whole. */
export function sealedOffset(frame: Uint8Array, offsets: number[]): number | undefined {
  if (offsets.length === 0) return undefined;
  const { contentHash } = unsealed(frame);
  return offsets.find((offset) => digestAt(offset, contentHash).equals(digestOf(frame)));
}

/** Puts frames end to end. */
export function layOut(start: number, frames: Omit<FramePlace, 'offset'>[]): FramePlace[] {
  let end = start;
  return frames.map(({ kind, length }) => ({ kind, offset: (end += length) - length, length }));
}

/** The kind and length that some bytes announce, if they start a frame. */
export function readPrefix(bytes: Uint8Array): { kind: number; length: number } | undefined {
  const prefix = asBuffer(bytes);
  if (prefix.length < PREFIX_BYTES || !SYNC_MARK.equals(prefix.subarray(0, SYNC_MARK.length))) {
    return undefined;
  }
  const length = prefix.readUInt32LE(SYNC_MARK.length + 1);
  if (length < PREFIX_BYTES + DIGEST_BYTES || length > LIMITS.frameBytes) return undefined;
  return { kind: prefix.readUInt8(SYNC_MARK.length), length };
}

export function contentOf(frame: Uint8Array): Uint8Array {
  return frame.subarray(PREFIX_BYTES, -DIGEST_BYTES);
}

const nodeRow = z.tuple([z.string(), count(), count(LIMITS.nodeBytes), count(), count()]);
const dataHeader = z.tuple([
  z.enum(CODED_MODES),
  count(),
  count(),
  z.array(count()).check(z.maxLength(LIMITS.needs)),
  z.array(nodeRow).check(z.maxLength(LIMITS.nodes)),
]);

function preorder(node: FrameNode): FrameNode[] {
  return [node, ...node.inputs.flatMap(preorder)];
}

export function buildDataFrame(frame: DataFrame): UnsealedFrame {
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
  return buildFrame(FrameKind.data, [encode(header), ...nodes.map((node) => node.body)]);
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
