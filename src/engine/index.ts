// All that is exported here is promised for good: see docs/compatibility.md.
export type { Score } from './codecs/encoder.js';
export { ColdframeError, type ErrorKind } from './base/errors.js';
export { saveReport } from './export/save-report.js';
export type * from './inspect/views.js';
export { add } from './commands/add.js';
export { cat, type CatOptions } from './commands/cat.js';
export { checkLayout } from './pipeline/check-options.js';
export { compare } from './commands/compare.js';
export { VERSION, doctor, type Diagnosis } from './commands/doctor.js';
export { estimate, type Estimate, type EstimateOptions } from './commands/estimate/estimate.js';
export { extract } from './commands/extract/extract.js';
export { timeGzipChoices } from './commands/estimate/gzip-choices.js';
export { pack } from './commands/pack/pack.js';
export { framesOf, info, list, type ListOptions, type Listing } from './commands/list.js';
export { protect } from './commands/protect.js';
export { repair } from './commands/repair.js';
export { remove } from './commands/remove/remove.js';
export {
  REPORT_FORMATS,
  report,
  type Report,
  type ReportFormat,
  type ReportOptions,
} from './commands/report.js';
export { survey } from './commands/survey/survey.js';
export { unfinishedJob } from './pipeline/commit/unfinished-job.js';
export { verify } from './commands/verify/verify.js';
export type { ByteSource } from './layout/byte-source.js';
export { MODES, type CodedMode, type Mode } from './modes.js';
export type * from './options.js';
export { inspect, openArchive, withArchive, type Archive } from './reader.js';
export type * from './reports.js';
export type { PathText } from './base/path-text.js';
export { DATA_KINDS, type DataKind } from './layout/data-kinds.js';
export { writeSampleLab } from './samples/lab.js';
