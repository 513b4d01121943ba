import { damage } from '../../base/errors.js';
import type { FrameNode, Transform } from '../../frames/node.js';
import { grammarAddon } from './native.js';

export const NO_BYTES = new Uint8Array();

export function inputAt(inputs: Uint8Array[], index: number): Uint8Array {
  const input = inputs[index];
  if (!input) throw damage('a step lacks one of its inputs');
  return input;
}

/** Puts headers and residues back into lines. */
export const linesTransform: Transform = {
  name: 'lines',
  version: 1,
  decode(body, inputs, output) {
    grammarAddon().joinFastaLines(body, inputAt(inputs, 0), inputAt(inputs, 1), output);
  },
};

/** Spells bases as letters. */
export const basesTransform: Transform = {
  name: 'bases',
  version: 1,
  decode(body, inputs, output) {
    grammarAddon().joinBases(body, inputAt(inputs, 0), output);
  },
};

/** Expands the copy table in the first frame that this one needs, through those in the others. */
export const copiesTransform: Transform = {
  name: 'copies',
  version: 1,
  decode(_body, _inputs, output, context) {
    const tables = Array.from({ length: context.needCount }, (_, index) => context.need(index));
    grammarAddon().expandCopies(tables, output);
  },
};

export const copyTableTransform: Transform = {
  name: 'copy-table',
  version: 1,
  decode(body, inputs, output) {
    grammarAddon().decodeCopyTable(body, inputs[0] ?? NO_BYTES, output);
  },
};

export const GRAMMAR_TRANSFORMS = [
  linesTransform,
  basesTransform,
  copiesTransform,
  copyTableTransform,
];

export function isStep(node: FrameNode, transform: Transform): boolean {
  return node.transform === transform.name && node.version === transform.version;
}
