// All that is exported here is promised for good: see docs/compatibility.md.
export type { Score } from './codecs/encoder.js';
export { ColdframeError, type ErrorKind } from './errors.js';
export { saveReport } from './export/save-report.js';
export type * from './inspect/views.js';
export { add } from './jobs/add.js';
export { checkLayout } from './jobs/check-options.js';
export { compare } from './jobs/compare.js';
export { VERSION, doctor, type Diagnosis } from './jobs/doctor.js';
export { estimate, type Estimate, type EstimateOptions } from './jobs/estimate/index.js';
export { extract } from './jobs/extract.js';
export { timeGzipChoices } from './jobs/gzip-forecast.js';
export { pack } from './jobs/pack.js';
export {
  cat,
  framesOf,
  info,
  list,
  type CatOptions,
  type ListOptions,
  type Listing,
} from './jobs/read.js';
export { protect } from './jobs/protect.js';
export { repair } from './jobs/repair.js';
export { remove } from './jobs/remove.js';
export {
  REPORT_FORMATS,
  report,
  type Report,
  type ReportFormat,
  type ReportOptions,
} from './jobs/report.js';
export { survey } from './jobs/survey.js';
export { unfinishedJob } from './jobs/unfinished-job.js';
export { verify } from './jobs/verify.js';
export type { ByteSource } from './layout/byte-source.js';
export { DATA_KINDS, MODES, type CodedMode, type DataKind, type Mode } from './modes.js';
export type * from './options.js';
export { inspect, openArchive, withArchive, type Archive } from './reader.js';
export type * from './reports.js';
export { writeSampleLab } from './samples/lab.js';
