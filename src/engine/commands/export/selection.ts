import type { Archive } from '../../archive/archive.js';
import type { Entry } from '../../archive/catalog/entry.js';
import { byPath, parentOf, type PathText } from '../../base/path-text.js';
import { followLinks } from '../../files/follow-links.js';
import { selectForRestore } from '../../files/restore-selection.js';
import { omittedWithin, selectEntries, type Choice } from '../../files/select-entries.js';
import type { Omission } from '../../reports.js';
import { modeWithout } from '../../store/owners/access-list.js';
import { requireTree } from '../extract/extraction.js';

export interface ExportSelection {
  /** With the folders above them, in path order. */
  entries: Entry[];
  omitted: Omission[];
  dangling: PathText[];
}

function withoutOwners(entry: Entry): Entry {
  const permissions = modeWithout(entry.ownership?.accessList, entry.permissions);
  return { ...entry, permissions, ownership: undefined, extended: undefined };
}

/** A link may lead to anybody's data, so unlike a restore, an export follows none unasked. */
export function selectForExport(
  archive: Archive,
  choice: Choice & { followLinks?: boolean; skipOwners?: boolean },
): ExportSelection {
  const { entries: chosen, omitted } = choice.followLinks
    ? selectForRestore(archive, choice)
    : { entries: selectEntries(archive, choice), omitted: omittedWithin(archive, choice) };
  const held = new Map(chosen.map((entry) => [entry.path, entry]));
  // A map's iterator also visits what is added meanwhile.
  for (const path of held.keys()) {
    const above = parentOf(path);
    const folder = above === '' || held.has(above) ? undefined : archive.catalog.find(above);
    if (folder) held.set(above, folder);
  }
  // Whoever gets the export could not tell that a damaged catalog had lost some of it.
  archive.requireSound();
  const entries = [...held.values()].sort(byPath);
  requireTree(archive, entries);

  const explained = new Set(omitted.map(({ path }) => path));
  const leadsNowhere = ({ type, path }: Entry): boolean => {
    if (type !== 'link' || explained.has(path)) return false;
    const { path: target } = followLinks(path, (step) => held.get(step));
    return target === undefined || (target !== '' && !held.has(target));
  };
  const dangling = entries.filter(leadsNowhere).map(({ path }) => path);
  return { entries: choice.skipOwners ? entries.map(withoutOwners) : entries, omitted, dangling };
}

/** Each later name of a file links to the first among these entries, and none to a name outside them. */
export function withOwnHardLinks(entries: Entry[]): Entry[] {
  const targets = new Set(entries.map(({ hardLink }) => hardLink));
  const firsts = new Map<string, PathText>();
  return entries.map((entry) => {
    if (entry.hardLink === undefined && !targets.has(entry.path)) return entry;
    // A later commit may have changed one of the names.
    const { content, permissions, ownership, extended, hardLink: first = entry.path } = entry;
    const key = JSON.stringify([content?.sha256, permissions, ownership, extended, first]);
    const hardLink = content && firsts.get(key);
    if (hardLink === undefined) firsts.set(key, entry.path);
    return { ...entry, hardLink };
  });
}
