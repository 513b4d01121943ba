import type { GzipForecast } from '../engine/reports.js';

// The engine's words that the window uses too. It runs no code of those modules that need Node.
export type { ErrorKind } from '../engine/base/errors.js';
export type { OptionsOf } from '../engine/base/option.js';
export { printable } from '../engine/base/wording.js';
export { deviceSentences } from '../engine/device-words.js';
export * from '../engine/layout/data-kinds.js';
export type { Mode } from '../engine/modes.js';
export type { CHOSEN_OPTIONS } from '../engine/options.js';
export type { UnfinishedJob } from '../engine/pipeline/commit/unfinished-job.js';
export type * from '../engine/reports.js';
export type { Progress } from '../engine/runtime/progress.js';

/** What some files are expected to cost under one choice. */
export type Forecast<Choice> = Omit<GzipForecast, 'choice'> & { choice: Choice };
