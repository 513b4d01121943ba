// For the commands that write a copy of a set.
import { existsSync } from 'node:fs';
import { dirname, join, sep } from 'node:path';
import { archivesInFolder } from '../../archive/set/places.js';
import { INDEX_NAME } from '../../archive/set/records.js';
import { stampOfArchive } from '../../archive/writing/replaced.js';
import { notYetNamed } from '../../archive/writing/unnamed.js';
import { ColdframeError } from '../../base/errors.js';
import { onDisk } from '../../base/path-text.js';
import type { WriteOptions } from '../../options.js';
import type { Job } from '../../pipeline/job.js';
import { realPath } from '../../store/disk.js';
import { watchSource } from '../copy-place.js';
import { NewSet, requireFreeName, setNameOf } from './new-set.js';
import type { Target } from './rewrite/old-part.js';
import { targetIn } from './rewrite/rewrite-parts.js';
import { failureIn, takeOver } from './take-over.js';

export interface CopyOrder extends WriteOptions {
  command: string;
  source: string;
  output: string;
  force?: boolean;
}

function refuseToOverwrite({ command, source }: CopyOrder, path: string): void {
  const own = realPath(source) + sep;
  const real = (one: string): string => (existsSync(onDisk(one)) ? realPath(one) + sep : '');
  const holds = (one: string): boolean => !!real(one) && own.startsWith(real(one));
  if (
    [path, `${path}.partial`, `${path}.replaced`].some(holds) ||
    real(dirname(path)).startsWith(own)
  )
    throw new ColdframeError(
      'usage',
      `${path} would change ${source}, which ${command} leaves alone. Choose another name.`,
    );
}

/** The copy gets its name once `write` has put all of it into the target's folder. Returns that name too. */
export async function writeCopy<T>(
  order: CopyOrder,
  job: Job,
  write: (target: Target) => Promise<T>,
): Promise<{ result: T; path: string; warnings: string[] }> {
  const { command, force, storage } = order;
  const made = new NewSet(setNameOf(order.output), storage);
  const { path, work } = made;
  refuseToOverwrite(order, path);
  requireFreeName(path, force);
  const replaces = order.replaces ?? stampOfArchive(path);
  const requireSameSource = watchSource(command, order.source);
  const target = targetIn(work, true, made.lock(order.source));
  const { id, warnings } = target;
  let result: T;
  let isOwn = false;
  try {
    if (!made.hasIndex) await takeOver(work, { command, path, options: { force } }, job, warnings);
    if (made.hasIndex || archivesInFolder(work.folder).length > 0) {
      throw new ColdframeError('failed', notYetNamed('a set', path));
    }
    await work.stake({ id, before: null, isCopy: true });
    isOwn = true;
    result = await write(target);
    // Its threads may hold parts open, and Windows would then not rename the folder.
    await job.pool.close();
    requireSameSource();
    await work.sweep();
  } catch (error) {
    try {
      if (isOwn && made.hasIndex) work.storage.remove(join(work.folder, INDEX_NAME));
    } catch {
      // The next job says that it is in the way.
    }
    throw await failureIn(work, path, error);
  } finally {
    made.release();
  }
  const naming = await made.name({ force, replaces });
  return { result, path, warnings: [...new Set([...warnings, ...naming])] };
}
