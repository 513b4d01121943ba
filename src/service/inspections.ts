import type { FileRef } from '../contract/requests.js';
import {
  type Archive,
  ColdframeError,
  type FileReport,
  inspect,
  openArchive,
} from '../engine/index.js';
import type { Overview, Viewer } from '../engine/inspect/viewer.js';
import { absentPartsOf, requireNoneAbsent } from './absent-parts.js';
import type { Archives } from './archives.js';
import { type OpenArchive, reportsOf } from './open-commit.js';
import type { Source } from './job-record.js';
import { bestOriginal, originalOf, sourceAt, withSources } from './originals.js';

export interface Inspection {
  archive: Archive;
  viewer: Viewer;
  overview: Overview;
  /** The folder or file that the original is read from. */
  source: string | null;
  /** The original itself. */
  location: string | null;
  /** Stops the reads that are under way when the archive is closed. */
  closing: AbortController;
}

function keyOf({ archive, digest, path }: FileRef): string {
  return JSON.stringify([archive, digest, path]);
}

function viewKeyOf(file: FileRef): string {
  return JSON.stringify([keyOf(file), file.part]);
}

async function entryOf(open: OpenArchive, { path }: FileRef): Promise<FileReport> {
  const [entry] = await reportsOf(open, [path]);
  return entry as FileReport;
}

function seriesOf({ entries }: OpenArchive, file: FileReport): OpenArchive['entries'] {
  return file.series === null ? [] : entries.filter(({ series }) => series === file.series);
}

/** Keeps the file that Inspect shows open, with its decoded frames. */
export class Inspections {
  private current?: { key: string; opening: Promise<Inspection>; open?: Inspection };
  /** The place that the user has just picked, which counts for that file whatever else is known. */
  private picked?: { key: string; source: Source; isConfirmed?: boolean };

  constructor(private readonly archives: Archives) {}

  /** Reads both copies afresh. */
  begin(file: FileRef): Promise<Inspection> {
    if (this.picked?.key !== keyOf(file)) this.picked = undefined;
    this.close();
    const opening: Promise<Inspection> = this.find(file).then((original) => {
      if (this.current?.opening !== opening) throw new ColdframeError('cancelled', 'Cancelled.');
      return (this.current.open = this.open(file, original));
    });
    this.current = { key: viewKeyOf(file), opening };
    opening.catch(() => this.current?.opening === opening && this.close());
    return opening;
  }

  get(file: FileRef): Promise<Inspection> {
    return this.current?.key === viewKeyOf(file) ? this.current.opening : this.begin(file);
  }

  /** A pick takes the place of one that works only once `confirm` says that it holds the same bytes. */
  async locate(file: FileRef, picked: string): Promise<void> {
    const open = await this.archives.reread(file);
    const entry = await entryOf(open, file);
    const series = seriesOf(open, entry);
    const source = sourceAt(picked, [
      entry,
      ...(await reportsOf(
        open,
        series.map(({ path }) => path),
      )),
    ]);
    if (!source) {
      const message = `${file.path} was not found through ${picked}. Pick a folder that it lies in.`;
      throw new ColdframeError('usage', message);
    }
    this.picked = { key: keyOf(file), source };
    this.close();
    const known = await originalOf(this.archives, open, entry);
    if (!known?.fit) await this.confirm(file);
  }

  async confirm(file: FileRef): Promise<void> {
    if (this.picked?.key !== keyOf(file)) return;
    const { source } = this.picked;
    this.picked.isConfirmed = true;
    const { info, entries, record, stamp } = await this.archives.reread(file);
    const sources = withSources(record.sources, [source]);
    await this.archives.keep(info, entries, { ...record, sources }, stamp);
  }

  /** Whether the original is read from a pick that may be a wrong one. */
  isOnTrial(file: FileRef): boolean {
    return this.picked?.key === keyOf(file) && !this.picked.isConfirmed;
  }

  close(): void {
    this.current?.open?.closing.abort();
    this.current?.open?.archive.close();
    this.current = undefined;
  }

  private async find(file: FileRef): ReturnType<typeof originalOf> {
    const open = await this.archives.reread(file);
    const entry = await entryOf(open, file);
    requireNoneAbsent(absentPartsOf(open, entry.series === null ? [entry] : seriesOf(open, entry)));
    const picked = this.picked && bestOriginal([this.picked.source], entry);
    return picked ?? originalOf(this.archives, open, entry);
  }

  private open(file: FileRef, original: ReturnType<typeof bestOriginal>): Inspection {
    const archive = openArchive(file.archive, {
      commit: file.commit,
      keyring: this.archives.keyring,
    });
    try {
      const viewer = inspect(archive, file.path, original?.path ?? null, {
        part: file.part,
      }) as Viewer;
      const source = original?.source[1] ?? null;
      return {
        archive,
        viewer,
        overview: viewer.overview(),
        source,
        location: original?.path ?? null,
        closing: new AbortController(),
      };
    } catch (error) {
      archive.close();
      throw error;
    }
  }
}
