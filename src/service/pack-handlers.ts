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
      const options = { ...(await surveys.optionsOf(plan, call)), parity, force, resume };
      await learnFromPacking(archives, await pack(plan.sources, output, options), plan);
    },

    async add({ archive, replace, resume, ...plan }, call) {
      const before = await archives.open(archive);
      const options = { ...(await surveys.optionsOf(plan, call)), replace, resume };
      const added = await add(archive, plan.sources, options);
      if (added.entries.length > 0) await learnFromPacking(archives, added, plan, before);
      return {
        added: added.entries.filter(({ type }) => type === 'file').length,
        unchanged: added.unchanged.length,
        notTaken: omissionsOf(added.omitted.filter(({ missing }) => missing)),
      };
    },
  };
}
