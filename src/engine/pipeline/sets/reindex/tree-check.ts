// A rebuilt index must be a tree at each of its commits, or what verifies could not be restored.
import type { Archive } from '../../../archive/archive.js';
import type { Entry } from '../../../archive/catalog/entry.js';
import { damage } from '../../../base/errors.js';
import { parentOf } from '../../../base/path-text.js';
import type { Job } from '../../job.js';

/** While a part was away, a file may have taken the name of one of its folders. No restore could write both. */
async function requireNothingBelowFiles({ catalog }: Archive, job: Job): Promise<void> {
  let checked = '';
  for (const { path, parts } of catalog.entries()) {
    if (parentOf(path) === checked) continue;
    checked = parentOf(path);
    let above = checked;
    while (above && !catalog.find(above)) above = parentOf(above);
    const holder = catalog.find(above);
    if (holder && holder.type !== 'folder')
      throw damage(
        `No index was written, since ${above} is a folder in ${parts?.[0]} and a ${holder.type} in ${holder.parts?.[0]}. Move one of these parts out of the set, and extract it alone.`,
      );
    await job.advance();
  }
}

/** A clash lasts into the last commit, unless one before makes a folder of the file. */
export class TreeCheck {
  private readonly commits = new Set<number>();

  /** Passes on the entries of the commit that follows `before`. */
  *watch(entries: Iterable<Entry>, before: Archive): Generator<Entry> {
    for (const entry of entries) {
      const was = entry.type === 'folder' && before.catalog.find(entry.path);
      if (was && was.type !== 'folder') this.commits.add(before.last.commit.number);
      yield entry;
    }
  }

  async requireTrees(index: Archive, job: Job): Promise<void> {
    for (const number of this.commits) await requireNothingBelowFiles(index.at(number), job);
    if (index.last.commit.number > 1) await requireNothingBelowFiles(index, job);
  }
}
