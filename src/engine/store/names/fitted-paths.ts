import { comparePaths, nameOf, parentOf, type PathText } from '../../base/path-text.js';
import type { NameRules } from './name-rules.js';

const MOST_NAME_BYTES = 255;
const EXTENSION = /(?<=.)(?:\.[a-z0-9]{1,8}){1,2}$/is;

/** `a.nii.gz` becomes `a (2).nii.gz`, and is cut short where it would be too long. */
function numbered(name: PathText, number: number): PathText {
  const extension = EXTENSION.exec(name)?.[0] ?? '';
  const ending = ` (${number})${extension}`;
  const stem = name.slice(0, name.length - extension.length);
  const { read } = new TextEncoder().encodeInto(
    stem,
    new Uint8Array(MOST_NAME_BYTES - ending.length),
  );
  return stem.slice(0, read) + ending;
}

/** New names for those of one folder that cannot keep their own. */
function renamesAmong(names: Iterable<PathText>, { fit, keyOf }: NameRules): Map<string, string> {
  const taken = new Set<string>();
  const take = (name: PathText): boolean => taken.size < taken.add(keyOf(name)).size;
  const misfits = [...names].sort(comparePaths).filter((name) => fit(name) !== name || !take(name));

  const lastNumbers = new Map<string, number>();
  const freeName = (name: PathText): PathText => {
    if (Buffer.byteLength(name) <= MOST_NAME_BYTES && take(name)) return name;
    const series = keyOf(numbered(name, 0));
    let number = lastNumbers.get(series) ?? 1;
    while (!take(numbered(name, ++number)));
    lastNumbers.set(series, number);
    return numbered(name, number);
  };
  return new Map(misfits.map((name) => [name, freeName(fit(name))]));
}

/** Each folder's names, the folders that only lie on the way included. */
export function namesByFolder(entries: Iterable<{ path: PathText }>): Map<PathText, Set<PathText>> {
  const folders = new Map<PathText, Set<PathText>>();
  for (const entry of entries) {
    for (let { path } = entry, isNew = true; isNew && path !== ''; path = parentOf(path)) {
      const names = folders.get(parentOf(path)) ?? new Set();
      isNew = names.size === 0;
      folders.set(parentOf(path), names.add(nameOf(path)));
    }
  }
  return folders;
}

/** Where an archive's paths lie on a drive with stricter rules. No two come to lie in one place. */
export class FittedPaths {
  private readonly renames = new Map<PathText, Map<PathText, PathText>>();
  private readonly folderPaths = new Map<PathText, PathText>();

  constructor(
    private readonly names: Map<PathText, Set<PathText>>,
    readonly rules: NameRules,
  ) {}

  /** A name that the archive lacks, as in a link's target, is only made allowable. */
  nameIn(folder: PathText, name: PathText): PathText {
    return this.renamesIn(folder).get(name) ?? this.rules.fit(name);
  }

  pathOf(path: PathText): PathText {
    const folder = parentOf(path);
    const name = this.nameIn(folder, nameOf(path));
    if (folder === '') return name;
    const above = this.folderPaths.get(folder) ?? this.pathOf(folder);
    this.folderPaths.set(folder, above);
    return `${above}/${name}`;
  }

  private renamesIn(folder: PathText): Map<PathText, PathText> {
    const renames =
      this.renames.get(folder) ?? renamesAmong(this.names.get(folder) ?? [], this.rules);
    this.renames.set(folder, renames);
    return renames;
  }
}
