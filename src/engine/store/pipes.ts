import { statSync, type Stats } from 'node:fs';
import { ColdframeError } from '../base/errors.js';
import { onDisk } from '../base/path-text.js';

function statsOf(path: string): Stats | undefined {
  try {
    return statSync(onDisk(path));
  } catch {
    // Whoever opens it says why it cannot be reached.
    return undefined;
  }
}

/** Looks at the name alone, since opening a FIFO can wait for its other end. */
export function refusePipe(archive: string): void {
  const stats = statsOf(archive);
  if (stats ? !stats.isFIFO() && !stats.isSocket() : archive !== '-') return;
  const what = stats ? `${archive} is a pipe` : 'An archive cannot come through a pipe';
  const message = `${what}. Coldframe must seek within an archive, so save it to a file first.`;
  throw new ColdframeError('failed', message);
}
