// The engine's words that the window uses too. None of these modules needs Node.
export type { Score } from '../engine/codecs/encoder.js';
export type { ErrorKind } from '../engine/errors.js';
export * from '../engine/modes.js';
export type { Progress } from '../engine/options.js';
export type * from '../engine/reports.js';
export { printable } from '../engine/wording.js';
