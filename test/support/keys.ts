import * as fs from 'node:fs';
import { join } from 'node:path';
import { generateX25519Identity, identityToRecipient } from 'age-encryption';
import { pack, type PackOptions } from '../../src/engine/index.js';
import { noise, scratchFolder, writeTree } from './files.js';

export const PATIENT = 'Hildegard-Mustermann';

/** A new age key, in a file as `age-keygen` writes it, and the options that use it. */
export async function keyPair(folder: string, name = 'key') {
  const identity = await generateX25519Identity();
  const recipient = await identityToRecipient(identity);
  const file = join(folder, `${name}.txt`);
  fs.writeFileSync(file, `# public key: ${recipient}\n${identity}\n`);
  return { identity, recipient, file, key: { identityFiles: [file], threads: 1 } };
}

/** Files with a patient's name in their paths and content. Each of the noisy ones is one frame. */
export async function confidentialLab(noisyFiles = 0, noiseBytes = 1_200_000) {
  const folder = fs.realpathSync(scratchFolder());
  const source = writeTree(join(folder, `study-${PATIENT}`), {
    [`${PATIENT}/notes.txt`]: `Patient: ${PATIENT}\n`,
    empty: '',
    ...Object.fromEntries(
      Array.from({ length: noisyFiles }, (_, at) => [`noise-${at}`, noise(noiseBytes, at)]),
    ),
  });
  const archive = join(folder, 'lab.cfa');
  return { folder, source, archive, top: `study-${PATIENT}`, ...(await keyPair(folder)) };
}

/** The same, packed for one recipient. Stored frames would show whatever is not encrypted. */
export async function encryptedLab(noisyFiles = 0, options: PackOptions = {}) {
  const lab = await confidentialLab(noisyFiles);
  const { source, archive, recipient } = lab;
  const defaults = { recipients: [recipient], mode: 'store', threads: 1 } satisfies PackOptions;
  return { ...lab, report: await pack([source], archive, { ...defaults, ...options }) };
}
