// A mount has a thread of its own, so that the caller's may use the mounted folder, or be busy.
import { parentPort, workerData, type MessagePort } from 'node:worker_threads';
import type { Encryption } from '../../archive/keys/encryption.js';
import { Keyring } from '../../archive/keys/keyring.js';
import { ColdframeError, messageOf, type ErrorKind } from '../../base/errors.js';
import type { PathText } from '../../base/path-text.js';
import { OpenTree, type TreeOptions } from '../../files/tree/open-tree.js';
import { FileSystem } from './file-system.js';
import { FuseProgram } from './fuse-program.js';

export interface MountOrder {
  archive: string;
  /** Of the commit that the caller has opened. */
  digest: string;
  /** The key that the caller has unlocked, as its keyring cannot leave its thread. */
  encryption?: Encryption;
  folder: PathText;
  options: TreeOptions;
  /** Electron takes .asar files for folders unless this is set, and each thread has its own. */
  noAsar: unknown;
}

/** Any message to the thread asks it to unmount. It ends once the folder is unmounted. */
export type MountNews =
  { type: 'mounted' } | { type: 'read-failed' | 'failed'; kind: ErrorKind; message: string };

const port = parentPort as MessagePort;
const tell = (news: MountNews): void => port.postMessage(news);

function tellOf(type: 'read-failed' | 'failed', error: unknown): void {
  const kind = error instanceof ColdframeError ? error.kind : 'failed';
  tell({ type, kind, message: messageOf(error) });
}

async function serve(order: MountOrder): Promise<void> {
  const { archive, digest, encryption, folder, options, noAsar } = order;
  Object.assign(process, { noAsar });
  const keyring = new Keyring();
  if (encryption) keyring.remember(encryption);
  const tree = await OpenTree.open(archive, { ...options, keyring });
  try {
    if (tree.archive.digest !== digest)
      throw new ColdframeError('failed', `${archive} changed while it was being mounted.`);
    const files = new FileSystem(tree);
    await tree.decoder.warmUp();
    let isMounted = false;
    const program = new FuseProgram(folder, files, {
      mounted() {
        isMounted = true;
        tell({ type: 'mounted' });
      },
      failed: (error) => tellOf('read-failed', error),
    });
    port.on('message', () => program.stop());
    const fault = await program.ended;
    if (fault === undefined) return;
    const what = isMounted ? `The mount on ${folder} has failed` : `Cannot mount on ${folder}`;
    throw new ColdframeError('failed', `${what}: ${fault}.`);
  } finally {
    await tree.close();
  }
}

serve(workerData as MountOrder)
  .catch((error: unknown) => tellOf('failed', error))
  .finally(() => port.close());
