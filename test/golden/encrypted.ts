import { add, keys, pack } from '../../src/engine/index.js';
import { write, type Recipe } from './packing.js';

export const PASSPHRASE = 'a golden passphrase, which guards nothing';

/** It needs a key, so it lies apart from the others. Its bytes differ each time that it is made. */
export const encrypted: Recipe = async (folder, archive) => {
  const options = { threads: 1, parity: 0 };
  const first = { ...options, passphrase: 'the first passphrase' };
  await pack(write(folder, { files: { note: Buffer.from('first') } }), archive, first);
  await keys(archive, { ...first, addPassphrase: PASSPHRASE });
  const files = { note: Buffer.from('second'), 'sub/text': Buffer.from('text '.repeat(99)) };
  await add(archive, write(folder, { files }), { ...first, replace: true });
};
