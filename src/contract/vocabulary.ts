// The engine's words that the window uses too. None of these modules needs Node.
export type { Score } from '../engine/codecs/encoder.js';
export type { ErrorKind } from '../engine/base/errors.js';
export * from '../engine/modes.js';
export type { Progress } from '../engine/options.js';
export type * from '../engine/reports.js';
export type { PathText } from '../engine/base/path-text.js';
export { printable } from '../engine/base/wording.js';
export * from '../engine/layout/data-kinds.js';
