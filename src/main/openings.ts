import { statSync } from 'node:fs';
import { extname, resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import type { AppEvent } from '../contract/events.js';
import type { Picks } from './picks.js';
import { archiveNamedBy, hasIndex, isSetFolder } from './set-folders.js';

function isFileOfType(path: string, extension: string): boolean {
  if (extname(path).toLowerCase() !== extension) return false;
  try {
    return !statSync(path).isDirectory();
  } catch {
    // Opening it will say what is wrong.
    return true;
  }
}

function contentOf(path: string): 'archive' | 'job' | 'source' {
  if (isSetFolder(path)) return path.endsWith('.partial') && !hasIndex(path) ? 'job' : 'archive';
  if (isFileOfType(path, '.partial')) return 'job';
  return isFileOfType(path, '.cfa') || isFileOfType(path, '.cfs') ? 'archive' : 'source';
}

/** What to do with paths that were dropped or given as arguments: open one archive, resume one job, or plan. */
export function openingOf(paths: string[], picks: Picks): AppEvent | null {
  const [first] = paths;
  if (first === undefined) return null;
  const named = archiveNamedBy(first);
  const content = paths.length === 1 ? contentOf(named) : 'source';
  if (content === 'archive') {
    return { type: 'open-archive', archive: picks.grant(named, 'archive') };
  }
  if (content === 'job') {
    // The sources that it names are not picked by this. If it holds no job, it is a source itself.
    return { type: 'open-partial', path: picks.grant(named, 'archive', 'source') };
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
