import type { ByteSource } from '../layout/byte-source.js';

/** One reversible step. A frame is a small tree of them, whose root yields source bytes. */
export interface FrameNode {
  transform: string;
  version: number;
  /** The bytes that it decodes to. */
  size: number;
  body: Uint8Array;
  inputs: FrameNode[];
}

export interface DecodeContext {
  /** How many other frames this one needs. */
  readonly needCount: number;
  /**
   * The decoded bytes of the frame at `index` in this frame's list of needs, read on demand and
   * cached. Bodies hold such indexes, never frame numbers, so a frame can move between archives.
   */
  need(index: number): Uint8Array;
  /** Memory for a step's input, which lasts until the frame is decoded. By default it is fresh. */
  scratch?(length: number): Uint8Array;
}

export interface Transform {
  readonly name: string;
  readonly version: number;
  /** Fills all of `output`, or throws. Everything that it is given is untrusted. */
  decode(body: Uint8Array, inputs: Uint8Array[], output: Uint8Array, context: DecodeContext): void;
  /** For a step that is slow, and can yield a range without the rest. Reads throw as `decode` does. */
  open?(body: Uint8Array, inputs: Uint8Array[], size: number): ByteSource;
}

export function makeNode(
  transform: Transform,
  size: number,
  body: Uint8Array,
  inputs: FrameNode[] = [],
): FrameNode {
  return { transform: transform.name, version: transform.version, size, body, inputs };
}

export function treeBodyBytes(node: FrameNode): number {
  return node.inputs.reduce((sum, input) => sum + treeBodyBytes(input), node.body.length);
}
