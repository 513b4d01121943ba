import { stat } from 'node:fs/promises';
import type { ArchiveRef } from '../contract/requests.js';
import {
  type ArchiveInfo,
  ColdframeError,
  type FileReport,
  info,
  list,
  type Omission,
} from '../engine/index.js';
import { applyNotes, notesOf, showDamage } from './notes.js';
import type { JobRecord, Records } from './records.js';
import { Table } from './table.js';

/** One commit's catalog, joined with what this app's jobs know of it. */
export interface OpenArchive {
  info: ArchiveInfo;
  /** Files, links and folders, in order of path. */
  entries: FileReport[];
  record: JobRecord;
  /** Changes whenever the file on disk is another, or has been written to. */
  stamp: string;
  /** Built when it is first asked for. */
  table(): Promise<Table>;
}

async function stampOf(archive: string): Promise<string> {
  const stats = await stat(archive).catch(() => null);
  // A copy that is brought back from a backup may have the same time, and reuse the inode.
  return JSON.stringify([archive, stats?.size, stats?.mtimeMs, stats?.ino, stats?.birthtimeMs]);
}

/** The archive's other commits, as far as they can still be read. */
async function* otherCommits({
  archive,
  commit,
  commits,
}: ArchiveInfo): AsyncGenerator<ArchiveInfo> {
  for (const { number } of commits) {
    const other = number !== commit && (await info(archive, { commit: number }).catch(() => null));
    if (other) yield other;
  }
}

export async function digestsOf(listed: ArchiveInfo): Promise<string[]> {
  const digests = new Set([listed.digest]);
  for await (const { digest } of otherCommits(listed)) digests.add(digest);
  return [...digests];
}

export function isLastCommit({ commit, commits }: ArchiveInfo): boolean {
  return commit === commits.at(-1)?.number;
}

/** Only the last commit offers Remove, so it shows every name that the archive holds. */
async function omittedEarlier(listed: ArchiveInfo): Promise<Omission[]> {
  if (!isLastCommit(listed)) return [];
  const byPath = new Map<string, Omission>();
  for await (const { omitted } of otherCommits(listed)) {
    for (const omission of omitted) byPath.set(omission.path, omission);
  }
  return [...byPath.values()];
}

export function isKnownDamaged({ info, entries, record }: OpenArchive): boolean {
  if (info.damage.length > 0 || record.checkup?.damage.length) return true;
  return entries.some(({ check }) => check === 'damaged');
}

/** A verification that found damage says more than no verification. */
function foundDamage({ checkup, notes }: JobRecord): boolean {
  return !!checkup && (checkup.damage.length > 0 || showDamage(notes));
}

function assemble(
  info: ArchiveInfo,
  entries: FileReport[],
  record: JobRecord,
  stamp: string,
): OpenArchive {
  const build = async (): Promise<Table> =>
    new Table({
      entries,
      omitted: [...info.omitted, ...record.lateOmissions],
      omittedEarlier: await omittedEarlier(info),
      changed: [],
    });
  let table: Promise<Table> | undefined;
  return { info, entries, record, stamp, table: () => (table ??= build()) };
}

/** Keeps the archive that the window shows. */
export class Archives {
  private current?: OpenArchive;

  constructor(readonly records: Records) {}

  /** The last commit, or an earlier one, as the file now has it. */
  async open(archive: string, commit?: number): Promise<OpenArchive> {
    const stamp = await stampOf(archive);
    const info = this.current?.info;
    const sameCommit = info?.commit === (commit ?? info?.commits.at(-1)?.number);
    if (this.current?.stamp === stamp && sameCommit) return this.current;

    const { entries, ...listed } = await list(archive, { commit });
    const record = await this.records.read(listed.digest);
    const checked = record.checkedFile === stamp;
    applyNotes(entries, record.notes, checked);
    const known = checked ? record : { ...record, checkup: null };
    return (this.current = assemble(listed, entries, known, stamp));
  }

  /** The commit that a request names, which must be the one that the window was shown. */
  async get({ archive, commit, digest }: ArchiveRef): Promise<OpenArchive> {
    const { current } = this;
    if (current?.info.archive === archive && current.info.digest === digest) return current;
    return this.reread({ archive, commit, digest });
  }

  /** The same, after a look at the disk. For requests that act on what the window shows. */
  async reread({ archive, commit, digest }: ArchiveRef): Promise<OpenArchive> {
    const open = await this.open(archive, commit);
    if (open.info.digest === digest) return open;
    throw new ColdframeError(
      'failed',
      'The archive has changed since it was opened. Open it again.',
    );
  }

  /** Takes back the checks of every commit of the open archive, once a read has met damage. */
  async distrust(archive: string): Promise<void> {
    const { current } = this;
    if (current?.info.archive !== archive) return;
    for (const digest of await digestsOf(current.info)) {
      const record = await this.records.read(digest);
      if (record.checkedFile !== current.stamp || foundDamage(record)) continue;
      await this.records.write(digest, { ...record, checkedFile: '' });
    }
    if (!foundDamage(current.record)) this.current = undefined;
  }

  /**
   * Saves what a job has learnt, and makes that commit the open one. A job that only read gives the
   * stamp from before it began, so that a file that changed meanwhile earns nothing.
   */
  async keep(
    info: ArchiveInfo,
    entries: FileReport[],
    learnt: Omit<JobRecord, 'notes' | 'checkedFile'>,
    stampBefore?: string,
  ): Promise<void> {
    const stamp = stampBefore ?? (await stampOf(info.archive));
    const record = { ...learnt, checkedFile: stamp, notes: notesOf(entries) };
    this.current = assemble(info, entries, record, stamp);
    await this.records.write(info.digest, record);
  }
}
