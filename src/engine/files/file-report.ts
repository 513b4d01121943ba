import type { Entry } from '../archive/catalog/entry.js';
import { isContentOnly, type Wrapping } from '../archive/catalog/wrapping.js';
import { NS_PER_MS } from '../base/units.js';
import type { FileReport, GzipForms, Omission } from '../reports.js';
import { textOfLists } from '../store/owners/access-list.js';
import { nameOfAccount } from '../store/owners/ownership.js';

function gzipForms(wrapping: Wrapping | undefined): GzipForms | null {
  if (wrapping?.wrapper !== 'gzip') return null;
  const { kept, wrappedBytes, wrappedSha256, contentBytes, contentSha256 } = wrapping;
  return { kept, gzipBytes: wrappedBytes, gzipSha256: wrappedSha256, contentBytes, contentSha256 };
}

/** An entry as the catalog has it, and what a job adds to that. */
export function reportOf(entry: Entry, known?: Partial<FileReport>): FileReport {
  const { content, ownership } = entry;
  const { modelBytes = 0, payloadBytes = 0, otherBytes = 0 } = content ?? {};
  const report: FileReport = {
    path: entry.path,
    type: entry.type,
    kind: content?.kind ?? 'other',
    format: content?.format ?? '',
    series: content?.series ?? null,
    layout: content?.layout ?? null,
    mode: content?.mode ?? null,
    originalBytes: content?.size ?? 0,
    frameBytes: modelBytes + payloadBytes + otherBytes,
    modelBytes,
    payloadBytes,
    otherBytes,
    sha256: content?.sha256 ?? null,
    gzip: gzipForms(content?.wrapping),
    modified: new Date(Number(entry.modifiedNs / NS_PER_MS)).toISOString(),
    linkTarget: entry.linkTarget ?? null,
    parts: entry.parts ?? NONE,
    owner: ownership ? nameOfAccount(ownership.user) : null,
    group: ownership ? nameOfAccount(ownership.group) : null,
    accessList: ownership ? textOfLists(ownership) : null,
    attributes: entry.extended?.map(([name]) => name) ?? NONE,
    encodeMs: content?.coding?.encodeMs ?? null,
    recoveryMs: null,
    check: 'unchecked',
    reason: content?.coding?.reason ?? null,
    note: null,
    scores: content?.coding?.scores ?? NONE,
    warnings: NONE,
    measures: NO_MEASURES,
  };
  Object.assign(report, known);
  if (report.check === 'identical' && isContentOnly(content)) report.check = 'content-matched';
  return report;
}

/**
 * The entries, with none called a match whose data the archive lacks: a folder that could not be
 * read, or a link to data outside.
 */
export function withOmissions(entries: FileReport[], omitted: Omission[]): FileReport[] {
  const reasons = new Map(
    omitted.filter(({ missing }) => missing).map(({ path, reason }) => [path, reason]),
  );
  if (reasons.size === 0) return entries;
  return entries.map((entry) => {
    const reason = reasons.get(entry.path);
    // A file's check is of the bytes that were packed, and stays true of those.
    if (reason === undefined || entry.type === 'file') return entry;
    return {
      ...entry,
      check: 'unchecked',
      warnings: [`Its data is not in the archive: ${reason}.`],
    };
  });
}

// Shared among reports, as there may be millions of them.
const NONE = Object.freeze([]) as never[];
const NO_MEASURES = Object.freeze({});
