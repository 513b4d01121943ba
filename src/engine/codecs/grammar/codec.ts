import { treeBodyBytes } from '../../frames/node.js';
import { BYTES } from '../../layout/shape.js';
import type { Codec } from '../codec.js';
import { zstdNode } from '../zstd/encoder.js';
import { GrammarCoder } from './coder.js';
import { flatFileTransform } from './flat-file.js';
import { GRAMMAR_TRANSFORMS } from './transforms.js';

const BASES_PER_BYTE = 4;
/** A genome takes several frames where other content takes one. */
const HEADER_BYTES = 128;

export const grammarCodec = {
  modes: {
    grammar: {
      description: 'Stores sequence that several files share only once.',
      kinds: ['genome', 'other'],
    },
  },
  transforms: [...GRAMMAR_TRANSFORMS, flatFileTransform],
  specialty: 'sequence',
  regionsOf: (regions, fileBytes) => [
    {
      offset: 0,
      length: fileBytes,
      shape: regions.find(({ shape }) => shape.kind === 'sequence')?.shape ?? BYTES,
    },
  ],
  openCoder: (context) => GrammarCoder.open(context),
  likelyBytes: (bytes) =>
    HEADER_BYTES + Math.min(bytes.length / BASES_PER_BYTE, treeBodyBytes(zstdNode(bytes))),
} satisfies Codec;
