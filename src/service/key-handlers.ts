import type { KeyReplies, NewKeys } from '../contract/key-requests.js';
import { age } from '../engine/archive/keys/age.js';
import { Keyring, type Secrets } from '../engine/archive/keys/keyring.js';
import { possibleParts } from '../engine/archive/set/places.js';
import { alreadyExists } from '../engine/base/errors.js';
import {
  ColdframeError,
  encrypt,
  info,
  keys,
  type KeysReport,
  type PackOptions,
} from '../engine/index.js';
import { unlockJob } from '../engine/pipeline/commit/unfinished-job.js';
import { sourcesAround } from '../engine/pipeline/scan/archive-place.js';
import { keyOfParts } from '../engine/pipeline/sets/reindex/found-parts.js';
import { exists } from '../engine/store/disk.js';
import { writeKeyFiles } from '../engine/store/key-file.js';
import type { Archives } from './archives.js';
import type { Handlers } from './call.js';
import { beforeRewriting } from './job-results.js';
import type { OpenedPlaces } from './opened.js';
import { recordNewKeys, recordRewrite } from './rewrite-results.js';
import { requireNoSavedWork } from './unfinished.js';

/** Lends a secret to one job. The session keeps what that opens, and never a passphrase. */
async function withSecrets<T>(
  session: Keyring,
  secrets: Secrets,
  use: (keyring: Keyring) => T | Promise<T>,
): Promise<T> {
  const keyring = new Keyring(secrets);
  try {
    return await use(keyring);
  } finally {
    session.learnFrom(keyring);
  }
}

/** Runs a job that writes a new archive for these keys. */
export function withNewKeys<T>(
  session: Keyring,
  { passphrase, recipient }: NewKeys,
  job: (options: Pick<PackOptions, 'keyring' | 'recipients'>) => Promise<T>,
): Promise<T> {
  return withSecrets(session, { passphrase }, (keyring) =>
    job({ keyring, recipients: [recipient] }),
  );
}

/** In the form of `age-keygen`. It replaces no file, which may be another archive's only key. */
async function writeRecoveryKey(path: string): Promise<string> {
  if (exists(path)) throw alreadyExists(path);
  const identity = age('newIdentity');
  const recipient = age('recipientOf', identity) ?? '';
  const lines = [
    '# A Coldframe recovery key. It opens its archive without the passphrase.',
    `# created: ${new Date().toISOString()}`,
    `# public key: ${recipient}`,
    identity,
  ];
  await writeKeyFiles([[path, Buffer.from(`${lines.join('\n')}\n`)]]);
  return recipient;
}

const UNLOCKERS = {
  archive: (path: string, keyring: Keyring) => info(path, { keyring }),
  job: unlockJob,
  parts: (path: string, keyring: Keyring) => keyOfParts(path, possibleParts(path), keyring),
};

export function keyHandlers(archives: Archives, places: OpenedPlaces): Handlers<keyof KeyReplies> {
  const { keyring: session } = archives;
  return {
    unlock: ({ path, of, secret }) =>
      withSecrets(
        session,
        'keyFile' in secret ? { identityFiles: [secret.keyFile] } : secret,
        async (keyring) => void (await UNLOCKERS[of](path, keyring)),
      ),

    async saveRecoveryKey({ output, sources }) {
      if (sourcesAround(sources, output).length > 0) {
        const message = 'That lies among the files to pack, and would be deleted with them.';
        throw new ColdframeError('usage', message);
      }
      return { recipient: await writeRecoveryKey(output) };
    },

    keys: async ({ archive }) => (await keys(archive, { keyring: session })).keys,

    async changeKeys({ addPassphrase, addRecipients, remove, ...view }, call) {
      const before = await beforeRewriting(await archives.reread(view), call);
      // A mounted folder would hold the old file open.
      if (remove.length > 0) await places.closeAllOf(view.archive);
      const change = (): Promise<KeysReport> =>
        withSecrets(session, {}, (keyring) => {
          keyring.learnFrom(session);
          return keys(view.archive, { ...call, keyring, addPassphrase, addRecipients, remove });
        });
      const removesAny = remove.some((name) => !addRecipients.includes(name));
      const report = await (removesAny ? archives.erasingRecords(before, change) : change());
      await (report.keysRemoved > 0 ? recordRewrite : recordNewKeys)(archives, before);
      return { warnings: report.warnings };
    },

    async encrypt({ output, keys: chosen, ...view }, call) {
      const before = await beforeRewriting(await archives.reread(view), call);
      requireNoSavedWork(output, call);
      // The save dialog has asked before it gave the name of a file that exists.
      const { warnings } = await withNewKeys(session, chosen, (options) =>
        encrypt(view.archive, output, { ...call, ...options, force: true }),
      );
      // The records of the plain archive name its files, and would outlast it.
      await archives.eraseRecords(await archives.digestsEver(before.info));
      await recordRewrite(archives, { ...before, info: { ...before.info, archive: output } });
      return { warnings };
    },
  };
}
