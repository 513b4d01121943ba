import { statSync } from 'node:fs';
import { extname, resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import type { AppEvent } from '../contract/events.js';
import type { Picks } from './picks.js';

function isFileOfType(path: string, extension: string): boolean {
  if (extname(path).toLowerCase() !== extension) return false;
  try {
    return !statSync(path).isDirectory();
  } catch {
    // Opening it will say what is wrong.
    return true;
  }
}

/** What to do with paths that were dropped or given as arguments: open one archive, resume one job, or plan. */
export function openingOf(paths: string[], picks: Picks): AppEvent | null {
  const [first] = paths;
  if (first === undefined) return null;
  if (paths.length === 1 && isFileOfType(first, '.cfa')) {
    return { type: 'open-archive', archive: picks.grant(first, 'archive') };
  }
  if (paths.length === 1 && isFileOfType(first, '.partial')) {
    // The sources that it names are not picked by this. If it holds no job, it is a source itself.
    return { type: 'open-partial', path: picks.grant(first, 'archive', 'source') };
  }
  return { type: 'open-sources', sources: paths.map((path) => picks.grant(path, 'source')) };
}

/**
 * The paths on a command line, after the program and, when it is not packaged, the app's folder.
 * A Linux desktop may pass them as URLs.
 */
export function pathArguments(): string[] {
  return process.argv
    .slice(1)
    .filter((argument) => !argument.startsWith('-'))
    .slice(process.defaultApp ? 1 : 0)
    .map((path) => (path.startsWith('file:///') ? fileURLToPath(path) : resolve(path)));
}
