import { firstOf } from '../contract/paging.js';
import { framesOf } from '../engine/index.js';
import type { Archives } from './archives.js';
import type { Handlers } from './call.js';
import { summaryOf } from './summary.js';

export function archiveHandlers(archives: Archives): Handlers<'open' | 'rows' | 'detail'> {
  return {
    open: async ({ archive, commit }) => summaryOf(await archives.open(archive, commit)),

    rows: async ({ query, offset, ...view }) =>
      (await archives.get(view)).table.page(query, offset),

    async detail({ query, row, ...view }) {
      const { shown, files } = (await archives.get(view)).table.row(query, row);
      const readable = shown.type === 'file' && shown.check !== 'damaged';
      const frames = readable ? await framesOf(view.archive, shown.path, view) : [];
      return { file: shown, files: files.length, frames: firstOf(frames) };
    },
  };
}
