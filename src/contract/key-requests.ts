import { z } from 'zod';
import { viewSchema, type PickedPath } from './fields.js';
import type { KeyInfo } from './vocabulary.js';

const passphrase = z.string().min(1);

/** The keys of a new archive: a passphrase, and the public half of the recovery key that was saved. */
export const newKeys = z.strictObject({ passphrase, recipient: z.string() });
export type NewKeys = z.infer<typeof newKeys>;

/** The requests that concern encryption. A secret travels in one, and is stored nowhere. */
// eslint-disable-next-line @typescript-eslint/explicit-function-return-type -- types derive from it
export function keySchemas(picked: PickedPath) {
  const view = viewSchema(picked);
  return {
    unlock: z.strictObject({
      path: picked('archive'),
      /** An archive, the work that an unfinished job has saved there, or a set without its index. */
      of: z.enum(['archive', 'job', 'parts']),
      secret: z.union([z.strictObject({ passphrase }), z.strictObject({ keyFile: picked('key') })]),
    }),
    saveRecoveryKey: z.strictObject({
      output: picked('output').endsWith('.txt'),
      sources: z.array(picked('source')),
    }),
    keys: view,
    changeKeys: view.extend({
      addPassphrase: passphrase.optional(),
      addRecipients: z.array(z.string()),
      remove: z.array(z.string()),
    }),
    encrypt: view.extend({ output: picked('output'), keys: newKeys }),
  };
}

export interface KeyReplies {
  unlock: undefined;
  saveRecoveryKey: { recipient: string };
  keys: KeyInfo[];
  changeKeys: { warnings: string[] };
  encrypt: { warnings: string[] };
}
