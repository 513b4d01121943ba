import type { ShownSlice, VolumeOverview } from '../../../contract/inspect.js';
import { quantiles } from './geometry.js';
import type { GreyWindow } from './slice-picture.js';

const CT_PRESETS: Record<string, GreyWindow> = {
  'CT soft tissue': { centre: 40, width: 400 },
  'CT lung': { centre: -600, width: 1500 },
  'CT bone': { centre: 400, width: 1800 },
  'CT brain': { centre: 40, width: 80 },
};

function fittedWindow({ restored, range, colour }: ShownSlice): GreyWindow {
  const [low = 0, high = 0] = colour === 'rgb' ? range : quantiles(restored, 0.005, 0.998);
  const [from, to] = high > low ? [low, high] : range;
  const width = Number((to - from).toPrecision(3)) || 1;
  // The level is as exact as the width, however far from zero it lies.
  const digits = 3 + Math.max(0, Math.ceil(Math.log10(Math.abs(from + to) / 2 / width)));
  return { centre: Number(((from + to) / 2).toPrecision(Math.min(digits, 15))), width };
}

/** The first is the default. */
export function greyPresets(
  volume: VolumeOverview,
  slice: ShownSlice | null,
): Record<string, GreyWindow> {
  return {
    ...(volume.window && { 'From the file': volume.window }),
    ...(volume.unit === 'HU' && CT_PRESETS),
    ...(slice && { 'Fit this slice': fittedWindow(slice) }),
    // NIfTI and others may hold Hounsfield units without saying so.
    ...(slice?.colour !== 'rgb' && CT_PRESETS),
  };
}
