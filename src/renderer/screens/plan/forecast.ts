import type { ModeTrial } from '../../../contract/vocabulary.js';

export interface Forecast {
  bytes: number;
  ms: number;
}

/** A trial on a sample, scaled to all the data of its kind. */
export function forecastOf(trial: ModeTrial): Forecast {
  const scale = trial.sampleBytes > 0 ? trial.totalBytes / trial.sampleBytes : 0;
  return { bytes: trial.frameBytes * scale, ms: trial.elapsedMs * scale };
}
