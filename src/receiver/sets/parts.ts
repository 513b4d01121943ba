// "Frames" and "How a part is recognised" in docs/format/sets.md.
import { Archive, type Reading } from '../archive.js';
import type { Entry, StoredFile } from '../entries.js';
import { LIMITS } from '../limits.js';
import { messageOf, must } from '../refusal.js';
import { restore } from '../restore.js';
import type { SetFolder } from './folder.js';
import type { PartRow } from './records.js';

const partOf = (frame: number): number => Math.floor(frame / LIMITS.frames);

function isListed(part: Archive, { name, digest, start }: PartRow): boolean {
  if (part.record && part.record.name !== name) return false;
  const recorded = part.digest();
  if (recorded && digest) return recorded.equals(digest);
  return !!part.record || !!start?.equals(part.firstDigest());
}

/** The data frames of a set. Files come in the order of their frames, so one open part is enough. */
export class Parts {
  private readonly rows: Map<number, PartRow>;
  private readonly faults = new Map<PartRow, string>();
  private current?: { row: PartRow; part: Archive };

  constructor(
    private readonly folder: SetFolder,
    rows: PartRow[],
    private readonly reading: Reading,
  ) {
    this.rows = new Map(rows.map((row) => [row.number, row]));
  }

  /** The names of the parts that these entries need, and that are not in the folder. */
  absentFor(entries: Pick<Entry, 'file'>[]): string[] {
    const needed = new Set<number>();
    for (const { file } of entries) {
      const extents = file ? [file.extents, ...file.layers.map(({ recipe }) => recipe)] : [];
      for (const { frame } of extents.flat()) needed.add(partOf(frame));
    }
    const names = [...needed].flatMap((number) => this.rows.get(number)?.name ?? []);
    return names.filter((name) => !this.folder.has(name)).sort();
  }

  restore(file: StoredFile): Iterable<Buffer> {
    const [absent] = this.absentFor([{ file }]);
    must(absent === undefined, `its part ${absent} is not here`);
    return restore(file, (frame) => {
      const row = this.rows.get(partOf(frame));
      must(row, `frame ${frame} is in no part of the set`);
      if (this.current?.row !== row) this.open(row);
      must(this.current, `its part ${row.name} cannot be used: ${this.faults.get(row)}`);
      return this.current.part.frames.decoded(frame % LIMITS.frames);
    });
  }

  close(): void {
    this.current?.part.close();
    this.current = undefined;
  }

  private open(row: PartRow): void {
    this.close();
    if (this.faults.has(row)) return;
    const { onDamage, key } = this.reading;
    try {
      const part = Archive.open(this.folder.pathOf(row.name), {
        onDamage: (what) => onDamage(`in ${row.name}, ${what}`),
        key,
      });
      this.current = { row, part };
      must(isListed(part, row), 'it is not the one that the index lists');
    } catch (error) {
      this.close();
      this.faults.set(row, messageOf(error));
    }
  }
}
