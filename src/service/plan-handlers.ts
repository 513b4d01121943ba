import { PAGE_ROWS } from '../contract/paging.js';
import { compare, doctor, timeGzipChoices, writeSampleLab } from '../engine/index.js';
import type { Handlers } from './call.js';
import { destinationState } from './destination.js';
import { planSummaryOf } from './plan-summary.js';
import type { Surveys } from './surveys.js';
import { searchable } from './table.js';

/** Of each kind of data. The estimate is made unasked, and again for each change of mode. */
const ESTIMATE_SAMPLE_BYTES = 32 * 1024 * 1024;

type PlanRequest =
  | 'doctor'
  | 'writeSample'
  | 'survey'
  | 'plannedFiles'
  | 'estimate'
  | 'compareModes'
  | 'timeGzip'
  | 'destination';

export function planHandlers(surveys: Surveys): Handlers<PlanRequest> {
  return {
    async doctor() {
      const { threads, gpu } = await doctor();
      return { threads, gpu: gpu.name, reason: gpu.reason };
    },

    async writeSample({ folder }) {
      await writeSampleLab(folder);
    },

    survey: async (plan, call) => planSummaryOf(await surveys.scan(plan, call), plan.scan.layouts),

    async plannedFiles({ kind, search, offset, ...plan }, call) {
      const wanted = searchable(search.trim());
      const files = (await surveys.get(plan, call)).found.entries.filter(
        (file) => file.kind === kind && (wanted === '' || searchable(file.path).includes(wanted)),
      );
      return { total: files.length, rows: files.slice(offset, offset + PAGE_ROWS) };
    },

    async estimate(plan, call) {
      const modes = [...new Set(['auto' as const, ...Object.values(plan.coding.modeByKind)])];
      const options = await surveys.optionsOf(plan, call);
      return compare(plan.sources, { ...options, modes, sampleBytes: ESTIMATE_SAMPLE_BYTES });
    },

    compareModes: async (plan, call) => compare(plan.sources, await surveys.optionsOf(plan, call)),

    timeGzip: async (plan, call) =>
      timeGzipChoices(plan.sources, await surveys.optionsOf(plan, call)),

    destination: ({ path }) => destinationState(path),
  };
}
