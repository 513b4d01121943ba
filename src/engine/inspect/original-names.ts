import type { PathText } from '../base/path-text.js';
import { wrappedNamesOf } from '../wrappers/registry.js';

export function pathsOnDisk(path: PathText, isKeptByContent: boolean): PathText[] {
  return isKeptByContent ? [path, ...wrappedNamesOf(path)] : [path];
}
