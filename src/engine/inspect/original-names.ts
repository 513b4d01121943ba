import type { PathText } from '../base/path-text.js';

/** A file that is kept by its content has lost one of these from its name. */
const GZIP_SUFFIXES = ['', '.gz', '.bgz', '.GZ', '.BGZ'];

export function pathsOnDisk(path: PathText, isKeptByContent: boolean): PathText[] {
  return isKeptByContent ? GZIP_SUFFIXES.map((suffix) => path + suffix) : [path];
}
