import type { DataKind, Mode, ModeTrial } from '../../../contract/vocabulary.js';

export interface Forecast {
  bytes: number;
  ms: number;
}

/** A trial on a sample, scaled to all the data of its kind. */
export function forecastOf(trial: ModeTrial): Forecast {
  const scale = trial.sampleBytes > 0 ? trial.totalBytes / trial.sampleBytes : 0;
  return { bytes: trial.frameBytes * scale, ms: trial.elapsedMs * scale };
}

/** The whole job. A kind that its mode cannot take is coded as `auto` would code it. */
export function forecastOfPlan(trials: ModeTrial[], modes: Record<DataKind, Mode>): Forecast {
  const total = { bytes: 0, ms: 0 };
  for (const [kind, ofKind] of Map.groupBy(trials, (trial) => trial.kind)) {
    const trial =
      ofKind.find(({ mode }) => mode === modes[kind]) ?? ofKind.find(({ mode }) => mode === 'auto');
    if (!trial) continue;
    const { bytes, ms } = forecastOf(trial);
    total.bytes += bytes;
    total.ms += ms;
  }
  return total;
}
