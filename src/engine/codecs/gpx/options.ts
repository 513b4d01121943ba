import * as z from 'zod/mini';
import { badText, choiceOption, optionOf, parseSize } from '../../base/option.js';

const CHUNK_SIZES = [8192, 65536] as const;

function parseChunkSize(text: string): 8192 | 65536 {
  const bytes = parseSize(/^(8|64)$/.test(text) ? `${text}K` : text);
  const size = CHUNK_SIZES.find((one) => one === bytes);
  if (!size) throw badText('8K or 64K');
  return size;
}

export const GPX_OPTIONS = {
  /** GPX's lane length. */
  chunkBytes: optionOf<8192 | 65536>(z.literal(CHUNK_SIZES), `one of ${CHUNK_SIZES.join(', ')}`, {
    default: 8192,
    flag: '--chunk <size>',
    help: "GPX's lane length, 8K or 64K (default: 8K)",
    parse: parseChunkSize,
    recorded: 'decisive',
  }),
  /** GPX's bank form. */
  banks: choiceOption(['split', 'classic'], {
    default: 'split',
    flag: '--banks <form>',
    help: "GPX's bank form",
    recorded: 'decisive',
  }),
};
