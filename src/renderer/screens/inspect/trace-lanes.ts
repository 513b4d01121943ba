import { clamp } from '@vueuse/core';
import { computed, markRaw, type ComputedRef } from 'vue';
import { useContext } from './context.js';
import { quantiles, roundStep } from './geometry.js';
import type { Lane } from './paint-traces.js';

/** The share of columns, at each extreme, that a lane's scale ignores. */
const OUTLIERS = 0.01;
/** So few lanes are tall enough to fit every peak, such as those of an ECG. */
const FEW_CHANNELS = 4;

/** Gives each trace its scale and baseline. */
export function useLanes(
  traces: () => Lane['trace'][],
  gain: () => number,
  channelCount: number,
): ComputedRef<Lane[]> {
  // A channel keeps the scale that it was first seen with, so that pages can be compared.
  const ranges = useContext().kept('ranges', markRaw(new Map<number, number>())).value;
  const outliers = channelCount > FEW_CHANNELS ? OUTLIERS : 0;
  return computed(() =>
    traces().map((trace): Lane => {
      const [low = 0, lowMiddle = 0] = quantiles(trace.restored.min, outliers, 0.5);
      const [highMiddle = 0, high = 0] = quantiles(trace.restored.max, 0.5, 1 - outliers);
      if (high > low && !ranges.has(trace.channel))
        ranges.set(trace.channel, roundStep(high - low));
      const range = (ranges.get(trace.channel) ?? 1) / gain();
      // The median lies in the lane's middle, unless moving it lets one-sided peaks fit.
      const median = (lowMiddle + highMiddle) / 2;
      const fits = high - low <= range;
      return {
        trace,
        range,
        baseline: fits ? clamp(median, high - range / 2, low + range / 2) : median,
      };
    }),
  );
}
