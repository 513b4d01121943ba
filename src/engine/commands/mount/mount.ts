import { Worker } from 'node:worker_threads';
import { withArchive } from '../../archive/open-archive.js';
import { ColdframeError, messageOf, type ErrorKind } from '../../base/errors.js';
import { checkOptions } from '../../base/option.js';
import { workerFile } from '../../base/package-root.js';
import type { PathText } from '../../base/path-text.js';
import { TREE_OPTIONS, type TreeOptions } from '../../files/tree/open-tree.js';
import type { ArchiveInfo } from '../../reports.js';
import { MountPoint, whyNoMount } from './mount-point.js';
import type { MountNews, MountOrder } from './mount.worker.js';

/** A damaged archive may fail any number of reads. */
const MOST_FAILURES = 1000;

/** Why a program that read the folder got an I/O error. */
export interface ReadFailure {
  kind: ErrorKind;
  message: string;
}

export interface MountOptions extends TreeOptions {
  /** @internal As for a job. */
  shownDigest?: string;
  /** Unmounts, or cancels if the folder is not mounted yet. */
  signal?: AbortSignal;
  /** Called once for each failure, however many reads meet it. */
  onFailure?: (failure: ReadFailure) => void;
}

export interface MountReport extends ArchiveInfo {
  folder: PathText;
  /** The first thousand. */
  failures: ReadFailure[];
}

export interface Mount {
  /** Its real path. */
  readonly folder: PathText;
  /** Of the commit that it shows. */
  readonly info: ArchiveInfo;
  /** Settles once the folder is unmounted, by whomever. It rejects if the mount broke down. */
  readonly ended: Promise<MountReport>;
  /** Programs that still use the folder get errors from then on. */
  unmount(): Promise<MountReport>;
}

/** Shows an archive as a read-only folder, to this user alone, and resolves once that can be used. */
export async function mount(
  archive: string,
  folder: PathText,
  options: MountOptions = {},
): Promise<Mount> {
  checkOptions(TREE_OPTIONS, options);
  const { signal, onFailure, threads, memory } = options;
  const obstacle = whyNoMount();
  if (obstacle) throw new ColdframeError('failed', `Cannot mount here: ${obstacle}.`);
  const { info, encryption } = await withArchive(archive, options, (open) => ({
    info: open.info(),
    encryption: open.encryption,
  }));
  const cancelled = new ColdframeError('cancelled', 'Cancelled.');
  if (signal?.aborted) throw cancelled;

  const point = new MountPoint(folder, archive);
  const order: MountOrder = {
    archive,
    digest: info.digest,
    encryption,
    folder: point.path,
    options: { commit: info.commit, threads, memory },
    noAsar: Reflect.get(process, 'noAsar'),
  };
  const thread = new Worker(workerFile('mount'), { workerData: order });
  const stop = (): void => thread.postMessage('stop');
  signal?.addEventListener('abort', stop);

  const failures = new Map<string, ReadFailure>();
  let fault: ColdframeError | undefined;
  const mounted = new Promise<true>((resolve) => {
    thread.on('message', (news: MountNews) => {
      if (news.type === 'mounted') return resolve(true);
      const { kind, message } = news;
      if (news.type === 'failed') fault = new ColdframeError(kind, message);
      else if (!failures.has(message) && failures.size < MOST_FAILURES) {
        failures.set(message, { kind, message });
        onFailure?.({ kind, message });
      }
    });
  });
  thread.on('error', (cause) => {
    fault = new ColdframeError('failed', `The mount has failed: ${messageOf(cause)}.`, { cause });
  });
  const ended = new Promise((resolve) => thread.once('exit', resolve)).then((): MountReport => {
    signal?.removeEventListener('abort', stop);
    point.release();
    if (fault) throw fault;
    return { ...info, folder: point.path, failures: [...failures.values()] };
  });

  if ((await Promise.race([mounted, ended])) !== true) throw cancelled;
  return { folder: point.path, info, ended, unmount: () => (stop(), ended) };
}
