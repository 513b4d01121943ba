// What the commands return.
export type * from './reports/archives.js';
export type * from './reports/checking.js';
export type * from './reports/devices.js';
export type * from './reports/entries.js';
export type * from './reports/forecasts.js';
export type * from './reports/reading.js';
export type * from './reports/writing.js';
