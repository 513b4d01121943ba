import { add, pack } from '../engine/index.js';
import type { Archives } from './archives.js';
import type { Handlers } from './call.js';
import { learnFromPacking } from './learning.js';
import type { Surveys } from './surveys.js';
import { omissionsOf } from './window-words.js';

/** The jobs that Plan starts. */
export function packHandlers(archives: Archives, surveys: Surveys): Handlers<'pack' | 'add'> {
  return {
    async pack({ output, parity, force, resume, ...plan }, call) {
      if (parity === 0) call.skip?.('protecting');
      const { sources, options } = await surveys.jobOf(plan, call);
      const packed = await pack(sources, output, { ...options, parity, force, resume });
      await learnFromPacking(archives, packed, { ...plan, sources });
    },

    async add({ archive, replace, resume, ...plan }, call) {
      const before = await archives.open(archive);
      const { sources, options } = await surveys.jobOf(plan, call);
      const added = await add(archive, sources, { ...options, replace, resume });
      if (added.entries.length > 0)
        await learnFromPacking(archives, added, { ...plan, sources }, before);
      return {
        added: added.entries.filter(({ type }) => type === 'file').length,
        unchanged: added.unchanged.length,
        notTaken: omissionsOf(added.omitted.filter(({ missing }) => missing)),
      };
    },
  };
}
