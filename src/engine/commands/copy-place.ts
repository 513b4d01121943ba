// For the commands that write a copy of an archive.
import { statSync } from 'node:fs';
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
