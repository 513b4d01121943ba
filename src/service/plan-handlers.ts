import {
  compare,
  doctor,
  estimate,
  timeGzipChoices,
  timeUnwrapChoices,
  writeSampleLab,
} from '../engine/index.js';
import type { Handlers } from './call.js';
import { destinationState } from './destination.js';
import { planSummaryOf } from './plan-summary.js';
import { plannedFileHandlers } from './planned-files.js';
import type { Surveys } from './surveys.js';
import { resumableAt } from './unfinished.js';

type PlanRequest =
  | 'doctor'
  | 'timeDevices'
  | 'writeSample'
  | 'survey'
  | 'plannedFiles'
  | 'savePlanned'
  | 'estimate'
  | 'compareModes'
  | 'timeGzip'
  | 'timeUnwrapping'
  | 'destination'
  | 'unfinished';

export function planHandlers(surveys: Surveys): Handlers<PlanRequest> {
  return {
    ...plannedFileHandlers(surveys),

    async doctor() {
      const { threads, gpu, cards, mount } = await doctor();
      const usable = cards.filter(({ failure }) => failure === null).map(({ name }) => name);
      return { threads, cards: usable, reason: gpu.reason, mountObstacle: mount.reason };
    },

    timeDevices: async (_request, { signal }) => (await doctor({ benchmark: true, signal })).speeds,

    async writeSample({ folder }) {
      await writeSampleLab(folder);
    },

    survey: async (plan, call) => planSummaryOf(await surveys.scan(plan, call)),

    async estimate({ parity, partSize, addTo, replace, ...plan }, call) {
      const { sources, options } = await surveys.jobOf(plan, call);
      const { keyring } = call;
      return estimate(sources, { ...options, parity, partSize, addTo, replace, keyring });
    },

    async compareModes(plan, call) {
      const { sources, options } = await surveys.jobOf(plan, call);
      return compare(sources, options);
    },

    async timeGzip(plan, call) {
      const { sources, options } = await surveys.jobOf(plan, call);
      return timeGzipChoices(sources, options);
    },

    async timeUnwrapping(plan, call) {
      const { sources, options } = await surveys.jobOf(plan, call);
      return timeUnwrapChoices(sources, options);
    },

    destination: destinationState,

    unfinished: ({ paths }, call) => paths.flatMap((path) => resumableAt(path, call) ?? []),
  };
}
