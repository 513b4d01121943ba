import type { Archive } from '../archive/archive.js';
import { ColdframeError, damage } from '../base/errors.js';
import { selectingMatcher } from '../base/globs.js';
import type { PathText } from '../base/path-text.js';
import type { EntryType } from '../reports.js';

/** What was left out has no type, and may be a folder. */
export interface Candidate {
  path: PathText;
  type?: EntryType;
}

interface Rule {
  glob: string;
  matches: ReturnType<typeof selectingMatcher>;
  isUsed: boolean;
}

/** What the globs of an `include` option select. With none, that is every path. */
export class Inclusion {
  private readonly rules: Rule[];

  constructor(globs: string[] = []) {
    this.rules = globs.map((glob) => ({ glob, matches: selectingMatcher(glob), isUsed: false }));
  }

  get isAll(): boolean {
    return this.rules.length === 0;
  }

  has({ path, type = 'folder' }: Candidate): boolean {
    const matching = this.rules.filter(({ matches }) => matches(path, type === 'folder'));
    for (const rule of matching) rule.isUsed = true;
    return this.isAll || matching.length > 0;
  }

  /** A mistyped glob must not go unnoticed beside one that matches. `paths` is where it was tried. */
  requireEachUsed(archive: Archive, paths: PathText[]): void {
    const unused = this.rules.find(({ isUsed }) => !isUsed);
    if (!unused) return;
    const place = `${paths.length > 0 ? 'under those paths ' : ''}in ${archive.path}`;
    const [fault] = archive.damage;
    if (fault) throw damage(`Nothing that is left ${place} matches ${unused.glob}: ${fault.what}.`);
    const omission = archive.catalog.omitted.find(({ path }) => unused.matches(path, true));
    const why = omission ? ` ${omission.path} was not packed: ${omission.reason}.` : '';
    throw new ColdframeError('failed', `Nothing ${place} matches ${unused.glob}.${why}`);
  }
}
