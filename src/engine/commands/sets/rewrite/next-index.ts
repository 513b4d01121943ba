// The index of a set some of whose parts have been written again. It needs none of the others.
import type { Archive } from '../../../archive/archive.js';
import { isFile, withExtents, type Entry, type FileEntry } from '../../../archive/catalog/entry.js';
import type { Extent } from '../../../archive/catalog/extent.js';
import {
  firstFrameOf,
  partOfFrame,
  type PartRow,
  type SetRecord,
} from '../../../archive/set/records.js';
import { addTo, sum } from '../../../base/collections.js';
import { damage } from '../../../base/errors.js';
import { pathText } from '../../../base/path-text.js';
import { LIMITS } from '../../../frames/limits.js';
import type { Writing } from '../../../pipeline/commit/write-commit.js';
import type { Job } from '../../../pipeline/job.js';
import {
  entryOfPiece,
  mergedEntries,
  piecesByFile,
  restatedAs,
  runsOfParts,
  type NumberedPart,
} from '../../../pipeline/sets/index-entries.js';
import { inSetOrder } from '../../../pipeline/sets/part-summary.js';
import { commitToIndex, requireFewParts } from '../../../pipeline/sets/write-index.js';
import { changesOf } from '../../remove/removal-plan.js';
import { NO_EDIT, type Edit } from './cargo.js';
import type { Change, Rewritten, Target } from './old-part.js';

export class NextIndex {
  private readonly edit: Edit;
  private readonly oldRows: Map<string, PartRow>;
  /** Numbered afresh, as an index that is rebuilt from the parts would have them. */
  private readonly rows: Map<string, PartRow>;
  private readonly newNumbers = new Map<number, number>();

  /** `rewritten` goes by the names of the old parts. */
  constructor(
    private readonly old: Archive,
    private readonly rewritten: Map<string, Rewritten>,
    private readonly change: Change,
    private readonly job: Job,
  ) {
    const { parts } = old.set as SetRecord;
    this.edit = change.edit ?? NO_EDIT;
    this.oldRows = new Map(parts.map((row) => [row.name, row]));
    const all = parts.flatMap(
      (row): Pick<NumberedPart, 'row'>[] => rewritten.get(row.name)?.parts ?? [{ row }],
    );
    requireFewParts(all.length);
    this.rows = new Map(
      all.sort(inSetOrder).map(({ row }, at) => [row.name, { ...row, number: at + 1 }]),
    );
    for (const { name, number } of parts)
      this.newNumbers.set(number, this.rows.get(name)?.number ?? 0);
  }

  async write(writing: Writing, { work, id, isCopy }: Target): Promise<Archive> {
    const { old, edit, job } = this;
    const rows = [...this.rows.values()];
    let before: Archive | undefined;
    writing.isLast = false;
    for (let number = 1; number <= old.last.commit.number; number++) {
      const { catalog } = old.at(number);
      const { time, parity, set } = catalog.commit.root;
      if (!set) throw damage(`commit ${number} of its index lists no parts`);
      const ofCommit = set.parts.filter(({ commit }) => commit === number);
      const fresh = ofCommit.flatMap(({ name }) => this.partsFor(name) ?? []);
      const carried = this.carried(number, before);
      const commit = {
        entries: mergedEntries([
          { first: '', entries: () => carried },
          ...runsOfParts(fresh, job.keyring),
        ]),
        omitted: catalog.omitted.filter(({ path }) => !edit.erases(path)),
        sources: edit.sources(catalog.sources),
        time,
        parityPercent: Math.max(parity, this.change.parity ?? 0),
        set: {
          ...set,
          id: isCopy ? id : set.id,
          parts: rows.filter((row) => row.commit <= number),
        },
      };
      const [lost] = catalog.damage;
      if (lost) throw damage(lost.what);
      before = await commitToIndex(commit, writing, work, before);
    }
    return before as Archive;
  }

  private partsFor(oldName: string): NumberedPart[] | undefined {
    return this.rewritten
      .get(oldName)
      ?.parts.map((part) => ({ ...part, number: this.rows.get(part.row.name)?.number }));
  }

  /** What a commit added or changed, but for what the new parts say by themselves. */
  private *carried(commit: number, before?: Archive): Generator<Entry> {
    for (const entry of changesOf(this.old, commit)) {
      const { path, parts = [] } = entry;
      if (this.edit.erases(path)) continue;
      if (this.oldRows.get(parts[0] ?? '')?.commit !== commit) {
        const earlier = before?.catalog.find(path);
        if (!earlier) throw damage(`its index lists ${path} in a part of another commit`);
        yield restatedAs(earlier, entry);
      } else if (!parts.some((name) => this.rewritten.has(name))) {
        yield {
          ...entry,
          content:
            entry.content && withExtents(entry.content, (extents) => this.renumbered(extents)),
        };
      } else if (isFile(entry) && !parts.every((name) => this.rewritten.has(name))) {
        yield this.withNewPieces(entry);
      }
    }
  }

  private renumbered(extents: Extent[]): Extent[] {
    return extents.map(([frame, offset, length]) => {
      const number = this.newNumbers.get(partOfFrame(frame));
      if (!number) throw damage(`frame ${frame} is in no part of the set`);
      return [firstFrameOf(number) + (frame % LIMITS.frames), offset, length];
    });
  }

  /** A file of which only some pieces were written again. */
  private withNewPieces(entry: FileEntry): FileEntry {
    const byPart = new Map<number, Extent[]>();
    for (const extent of entry.content.extents) addTo(byPart, partOfFrame(extent[0]), extent);
    const content = { ...entry.content };
    const stretches = (entry.parts ?? []).map((name) => {
      const fresh = this.partsFor(name);
      if (!fresh)
        return {
          parts: [name],
          extents: this.renumbered(byPart.get(this.oldRows.get(name)?.number ?? 0) ?? []),
        };
      const pieces = piecesByFile(fresh)
        .flat()
        .filter(({ piece }) => pathText(piece.path) === entry.path)
        .map((one) => entryOfPiece(one, this.job.keyring));
      const was = this.rewritten.get(name)?.oldPieces.get(entry.path);
      if (!was) throw damage(`${name} does not list its piece of ${entry.path}`);
      for (const field of ['modelBytes', 'payloadBytes', 'otherBytes'] as const)
        content[field] += sum(pieces, (piece) => piece.content[field]) - was[field];
      return {
        parts: pieces.flatMap(({ parts = [] }) => parts),
        extents: pieces.flatMap((piece) => piece.content.extents),
      };
    });
    const extents = stretches.flatMap((one) => one.extents);
    return {
      ...entry,
      parts: stretches.flatMap(({ parts }) => parts),
      content: { ...content, extents },
    };
  }
}
