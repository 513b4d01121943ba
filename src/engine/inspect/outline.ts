// A listing for the window's table. It reads only the fields that a row shows, straight from the
// catalog's bytes, and so is many times quicker than `list`. Nothing is restored by it.
import type { Archive } from '../archive/archive.js';
import { pathFault } from '../archive/catalog/entry.js';
import { ENTRY_TYPES } from '../archive/catalog/entry-row.js';
import { withArchive } from '../archive/open-archive.js';
import { ColdframeError, damage } from '../base/errors.js';
import { pathText, type PathText } from '../base/path-text.js';
import { grouped } from '../base/wording.js';
import { zstdExpand } from '../codecs/zstd/encoder.js';
import { reportOf } from '../files/file-report.js';
import { contentOf } from '../frames/frame.js';
import { LIMITS } from '../frames/limits.js';
import { DATA_KINDS } from '../layout/data-kinds.js';
import { CODED_MODES } from '../modes.js';
import type { OpenOptions } from '../options.js';
import type { ArchiveInfo, FileReport } from '../reports.js';
import { roomForEntries } from '../runtime/entry-limit.js';
import { CborCursor } from './cbor-cursor.js';

export type EntryOutline = Omit<
  FileReport,
  | 'layout'
  | 'sha256'
  | 'gzip'
  | 'modified'
  | 'linkTarget'
  | 'owner'
  | 'group'
  | 'accessList'
  | 'attributes'
  | 'reason'
  | 'note'
  | 'scores'
  | 'measures'
>;

const FIELDS = { entry: 7, content: 10, coding: 3 };
const NONE = Object.freeze([]) as never[];

function requireFields(page: CborCursor, fields: number): void {
  if (page.array() !== fields) throw damage('the catalog is malformed');
}

function readParts(page: CborCursor, last: string[]): string[] {
  const names: string[] = [];
  for (let left = page.array(); left > 0; left--) names.push(page.text());
  const isSame = names.length === last.length && names.every((name, at) => name === last[at]);
  return isSame ? last : names;
}

/** Neighbours mostly have one format and one part, and then share their text. */
function readEntry(page: CborCursor, last?: EntryOutline): EntryOutline {
  const lastFormat = last?.format ?? '';
  requireFields(page, FIELDS.entry);
  const path = page.bytesAsText(pathText);
  const fault = pathFault(path);
  if (fault) throw damage(`a path in the catalog ${fault}`);
  const entry: EntryOutline = {
    path,
    type: page.oneOf(ENTRY_TYPES),
    kind: 'other',
    format: '',
    series: null,
    mode: null,
    originalBytes: 0,
    frameBytes: 0,
    modelBytes: 0,
    payloadBytes: 0,
    otherBytes: 0,
    encodeMs: null,
    recoveryMs: null,
    check: 'unchecked',
    warnings: NONE,
    parts: NONE,
  };
  page.skip(3); // permissions, seconds, nanoseconds
  if (!page.isNull()) {
    requireFields(page, FIELDS.content);
    entry.originalBytes = page.count();
    page.skip(1); // SHA-256
    entry.kind = page.oneOf(DATA_KINDS);
    entry.format = page.isText(lastFormat) ? lastFormat : page.text();
    if (!page.isNull()) entry.series = page.count();
    if (!page.isNull()) entry.mode = page.oneOf(CODED_MODES);
    entry.modelBytes = page.count();
    entry.payloadBytes = page.count();
    entry.otherBytes = page.count();
    entry.frameBytes = entry.modelBytes + entry.payloadBytes + entry.otherBytes;
    page.skip(1); // extents
  }
  for (let sections = page.map(); sections > 0; sections--) {
    if (page.isText('coding')) {
      requireFields(page, FIELDS.coding);
      page.skip(2); // reason, scores
      if (!page.isNull()) entry.encodeMs = page.count() / 1000;
    } else if (page.isText('parts')) {
      entry.parts = readParts(page, last?.parts ?? NONE);
    } else {
      page.skip(2);
    }
  }
  return entry;
}

function skim({ catalog: { commit }, stored }: Archive): EntryOutline[] {
  const entries: EntryOutline[] = [];
  for (const row of commit.root.pages) {
    const bytes = zstdExpand(contentOf(commit.pageFrame(stored, row)), LIMITS.catalogBytes);
    const page = new CborCursor(Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length));
    requireFields(page, row[1]);
    for (let left = row[1]; left > 0; left--) {
      entries.push(readEntry(page, entries.at(-1)));
    }
  }
  return entries;
}

function requireRoomInWindow({ catalog, set }: Archive): void {
  const { files, folders, links } = catalog.totals;
  const [entries, room] = [files + folders + links, roomForEntries()];
  if (entries <= room) return;
  const alone = set ? ', and each of its parts opens here alone' : '';
  throw new ColdframeError(
    'failed',
    `It holds ${grouped(entries)} files and folders, and the window has room for ${grouped(room)}. ` +
      `That is no sign of damage. The command line reads it${alone}.`,
  );
}

export function outline(
  archive: string,
  options: OpenOptions,
): Promise<{ info: ArchiveInfo; entries: EntryOutline[] }> {
  return withArchive(archive, options, (open) => {
    requireRoomInWindow(open);
    let entries: EntryOutline[];
    try {
      entries = skim(open);
    } catch {
      // The ordinary reader stands in for a lost page, and says what is wrong with a malformed one.
      entries = Array.from(open.catalog.entries(), (entry) => reportOf(entry));
    }
    return { info: open.info(), entries };
  });
}

/** All that the catalog says of these entries, and nothing of what lies below them. */
export function reportsAt(
  archive: string,
  paths: PathText[],
  options: OpenOptions,
): Promise<FileReport[]> {
  return withArchive(archive, options, (open) =>
    paths.map((path) => {
      const entry = open.catalog.find(path);
      if (!entry) throw open.notFound(path);
      return reportOf(entry);
    }),
  );
}
