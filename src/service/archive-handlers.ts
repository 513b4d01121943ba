import { existsSync } from 'node:fs';
import { dirname, join } from 'node:path';
import type { ArchiveRef } from '../contract/requests.js';
import { isArchiveFile } from '../engine/archive/set/places.js';
import { INDEX_NAME } from '../engine/archive/set/records.js';
import { type ColdframeError, damage, isDamage } from '../engine/base/errors.js';
import { LIMITS } from '../engine/frames/limits.js';
import { framesOf, info } from '../engine/index.js';
import { absentPartsOf, needsAbsentPart, partsHolding } from './absent-parts.js';
import type { Archives } from './archives.js';
import { entriesOf, type OpenArchive, reportsOf } from './open-commit.js';
import type { Handlers } from './call.js';
import { summaryOf } from './summary.js';
import type { Table } from './table.js';
import { reasonInWindowWords } from './window-words.js';

const SEARCH_DELAY_MS = 500;

/** Whatever has become of a set's index, its parts can give it another. */
function asLostIndex(set: string, error: unknown): ColdframeError | undefined {
  const index = join(set, INDEX_NAME);
  if (!existsSync(index) || (!isDamage(error) && isArchiveFile(index))) return undefined;
  return damage(['Its index cannot be read. ', { advice: 'reindex' }], error);
}

async function setFolderAround({ info: part, keyring }: OpenArchive): Promise<string | null> {
  const folder = dirname(part.archive);
  const around = part.partOf && (await info(folder, { keyring }).catch(() => null));
  return around?.set && around.set.id === part.partOf?.set ? folder : null;
}

export function archiveHandlers(
  archives: Archives,
): Handlers<'open' | 'rows' | 'seekRow' | 'spanRows' | 'detail' | 'tally' | 'absentParts'> {
  const tableOf = async (view: ArchiveRef): Promise<Table> => (await archives.get(view)).table();
  return {
    async open({ archive, commit }) {
      const open = await archives.open(archive, commit).catch((error: unknown) => {
        throw asLostIndex(archive, error) ?? error;
      });
      // The table is built while the window draws the rest, and its search while the user reads.
      // A failure comes with its first page.
      setImmediate(async () => {
        const table = await open.table().catch(() => null);
        setTimeout(() => table?.prepareSearch(), SEARCH_DELAY_MS).unref();
      });
      return { ...summaryOf(open), setFolder: await setFolderAround(open) };
    },

    rows: async ({ query, offset, ...view }) => (await tableOf(view)).page(query, offset),

    seekRow: async ({ query, from, by, ...view }) => (await tableOf(view)).seek(query, from, by),

    spanRows: async ({ query, from, to, ...view }) => (await tableOf(view)).span(query, from, to),

    async detail({ query, id, ...view }) {
      const open = await archives.reread(view);
      const table = await open.table();
      const { row, entry: outline, omitted } = table.describe(query, id);
      const [entry = null] = outline ? await reportsOf(open, [outline.path]) : [];
      const readable =
        entry?.type === 'file' &&
        entry.check !== 'damaged' &&
        !needsAbsentPart(entry, open.partStamps);
      const frames = readable
        ? await framesOf(view.archive, entry.path, { ...view, keyring: open.keyring })
        : [];
      const parts = open.info.set
        ? partsHolding(table.entriesIn({ filter: query.filter, ranges: [[id, row.end]] }))
        : [];
      // A set numbers its frames across all parts.
      for (const frame of frames) frame.number %= LIMITS.frames;
      return { row, entry, frames, parts, omitted: omitted && reasonInWindowWords(omitted) };
    },

    tally: async ({ selection, ...view }) => (await tableOf(view)).totalsOf(selection),

    async absentParts({ selection, ...view }) {
      const open = await archives.reread(view);
      return absentPartsOf(open, await entriesOf(open, selection));
    },
  };
}
