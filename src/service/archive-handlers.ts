import type { ArchiveRef } from '../contract/requests.js';
import { framesOf } from '../engine/index.js';
import { type Archives, reportsOf } from './archives.js';
import type { Handlers } from './call.js';
import { summaryOf } from './summary.js';
import type { Table } from './table.js';
import { reasonInWindowWords } from './window-words.js';

const SEARCH_DELAY_MS = 500;

export function archiveHandlers(
  archives: Archives,
): Handlers<'open' | 'rows' | 'seekRow' | 'spanRows' | 'detail' | 'tally'> {
  const tableOf = async (view: ArchiveRef): Promise<Table> => (await archives.get(view)).table();
  return {
    async open({ archive, commit }) {
      const open = await archives.open(archive, commit);
      // The table is built while the window draws the rest, and its search while the user reads.
      // A failure comes with its first page.
      setImmediate(async () => {
        const table = await open.table().catch(() => null);
        setTimeout(() => table?.prepareSearch(), SEARCH_DELAY_MS).unref();
      });
      return summaryOf(open);
    },

    rows: async ({ query, offset, ...view }) => (await tableOf(view)).page(query, offset),

    seekRow: async ({ query, from, by, ...view }) => (await tableOf(view)).seek(query, from, by),

    spanRows: async ({ query, from, to, ...view }) => (await tableOf(view)).span(query, from, to),

    async detail({ query, id, ...view }) {
      const open = await archives.reread(view);
      const { row, entry: outline, omitted } = (await open.table()).describe(query, id);
      const [entry = null] = outline ? await reportsOf(open, [outline.path]) : [];
      const readable = entry?.type === 'file' && entry.check !== 'damaged';
      const frames = readable
        ? await framesOf(view.archive, entry.path, { ...view, keyring: open.keyring })
        : [];
      return { row, entry, frames, omitted: omitted && reasonInWindowWords(omitted) };
    },

    tally: async ({ selection, ...view }) => (await tableOf(view)).totalsOf(selection),
  };
}
