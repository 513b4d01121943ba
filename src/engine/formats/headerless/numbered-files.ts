import { extname } from 'node:path';
import { addTo } from '../../base/collections.js';
import type { Probe } from '../../layout/byte-source.js';
import type { VolumeShape } from '../../layout/shape.js';
import type { Recognition } from '../recognition.js';

const LAST_NUMBER = /\d+(?=\D*$)/;

/** The names of each pattern in a folder, in order of number, by the folder's list of names. */
const folders = new WeakMap<readonly string[], Map<string, string[]>>();

/** The same for each extension, in order of name. */
const extensions = new WeakMap<readonly string[], Map<string, string[]>>();
const MANY_FILES = 8;

/** A name with its last number taken out, and that number. */
function splitNumber(name: string): { pattern: string; number: number } | undefined {
  const digits = LAST_NUMBER.exec(name)?.[0];
  return digits ? { pattern: name.replace(LAST_NUMBER, '/'), number: Number(digits) } : undefined;
}

function groupByPattern(names: readonly string[]): Map<string, string[]> {
  const numbered = names.flatMap((name) => {
    const split = splitNumber(name);
    return split ? [{ name, ...split }] : [];
  });
  numbered.sort((a, b) => a.number - b.number || (a.name < b.name ? -1 : 1));
  const groups = new Map<string, string[]>();
  for (const { name, pattern } of numbered) {
    const group = groups.get(pattern) ?? [];
    group.push(name);
    groups.set(pattern, group);
  }
  return groups;
}

/**
 * The files in a file's folder whose names differ from its own by their last number alone, itself
 * among them. It is the same array for all of them. A file with no such relative has none.
 */
export function numberedRelatives(probe: Probe): readonly string[] | undefined {
  const split = splitNumber(probe.name);
  if (!split) return undefined;
  const names = probe.siblings();
  const groups = folders.get(names) ?? groupByPattern(names);
  folders.set(names, groups);
  const relatives = groups.get(split.pattern);
  return relatives && relatives.length > 1 ? relatives : undefined;
}

/** The files in a file's folder that have its extension, if they are many. It is the same array for all of them. */
export function manyOfItsExtension(probe: Probe): readonly string[] | undefined {
  const names = probe.siblings();
  const groups = extensions.get(names) ?? new Map<string, string[]>();
  if (groups.size === 0) for (const name of names.toSorted()) addTo(groups, extname(name), name);
  extensions.set(names, groups);
  const alike = groups.get(extname(probe.name));
  return alike && alike.length >= MANY_FILES ? alike : undefined;
}

/** Numbered images of one size are taken for the slices of one volume. */
export function numberedSeriesOf(probe: Probe, shape: VolumeShape): Recognition['series'] {
  const split = numberedRelatives(probe) && splitNumber(probe.name);
  if (!split) return undefined;
  const key = [probe.folder, split.pattern, shape.columns, shape.rows].join('\0');
  return { key, position: split.number };
}
