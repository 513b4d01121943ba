// For the commands that write a copy of an archive.
import { statSync } from 'node:fs';
import { stampOfArchive } from '../archive/writing/replaced.js';
import { ColdframeError, attempt } from '../base/errors.js';
import { onDisk } from '../base/path-text.js';
import { accessTo, guardOfFile, type Access } from '../store/access.js';
import type { Store } from '../store/store.js';

/** `role` goes between "is" and "leaves alone". */
export function refuseToOverwrite(original: Store, output: string, role: string): void {
  const source = original.stats();
  for (const path of [output, `${output}.partial`]) {
    const stats = attempt(`write ${output}`, () =>
      statSync(onDisk(path), { bigint: true, throwIfNoEntry: false }),
    );
    if (stats?.dev === source.dev && stats.ino === source.ino) {
      throw new ColdframeError('usage', `${path} is ${role} leaves alone. Choose another name.`);
    }
  }
}

export function accessOfCopy(original: Store): Access {
  return accessTo([guardOfFile(original.forWorker().path, original.stats())]);
}

/** The source is not locked, since it may be read-only. Returns a check that no job has changed it since. */
export function watchSource(command: string, source: string): () => void {
  const stamp = stampOfArchive(source);
  return () => {
    if (stampOfArchive(source) === stamp) return;
    const message = `${source} has been changed since this job began, so no copy was made. Run ${command} again while no other job writes to it.`;
    throw new ColdframeError('failed', message);
  };
}
