import {
  BarElement,
  CategoryScale,
  Chart,
  Filler,
  LinearScale,
  LineElement,
  PointElement,
  type ScaleOptions,
} from 'chart.js';
import type { Palette } from './palette.js';

Chart.register(BarElement, CategoryScale, Filler, LinearScale, LineElement, PointElement);
Chart.defaults.font.family = getComputedStyle(document.body).fontFamily;

const MOST_TICKS = 5;

/** Charts here are still pictures: their figures stand beside them. */
export const STILL_CHART = { animation: false as const, maintainAspectRatio: false, events: [] };

export function valueAxis(
  palette: Palette,
  label: (value: number) => string,
): ScaleOptions<'linear'> {
  return {
    beginAtZero: true,
    border: { display: false },
    grid: { color: palette.line },
    ticks: {
      color: palette.muted,
      maxTicksLimit: MOST_TICKS,
      maxRotation: 0,
      callback: (value) => (value === 0 ? '0' : label(Number(value))),
    },
  };
}
