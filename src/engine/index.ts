// What docs/api.md shows of these is promised: see docs/compatibility.md.
export type { KeyOptions } from './archive/keys/key-options.js';
export { ColdframeError, type ErrorKind } from './base/errors.js';
export type { PathText } from './base/path-text.js';
export { add } from './commands/add.js';
export { cat, type CatOptions } from './commands/cat.js';
export { discardJob } from './commands/cluster/discard.js';
export { finishJob, type FinishOptions } from './commands/cluster/finish.js';
export { planExtract } from './commands/cluster/plan-extract.js';
export { planPack } from './commands/cluster/plan-pack.js';
export { planVerify } from './commands/cluster/plan-verify.js';
export type { PlanOptions } from './commands/cluster/plan.js';
export { runShares, type ShareOptions } from './commands/cluster/run-shares.js';
export { submitToSlurm, type SlurmOptions } from './commands/cluster/slurm/submit.js';
export { waitForSlurm, type WaitOptions } from './commands/cluster/slurm/wait.js';
export { jobStatus } from './commands/cluster/status.js';
export { compare, type CompareOptions } from './commands/compare.js';
export { VERSION, doctor, type Diagnosis, type DoctorOptions } from './commands/doctor.js';
export { encrypt } from './commands/encrypt.js';
export { estimate, type Estimate, type EstimateOptions } from './commands/estimate/estimate.js';
export { timeGzipChoices, timeUnwrapChoices } from './commands/estimate/choices.js';
export {
  EXPORT_FORMATS,
  exportFiles,
  type ExportFormat,
  type ExportOptions,
} from './commands/export/export.js';
export { extract, type ExtractOptions } from './commands/extract/extract.js';
export { find, type FindOptions } from './commands/find.js';
export { keys, type KeysOptions } from './commands/keys/keys.js';
export { saveWrappedKeys } from './commands/keys/save-wrapped.js';
export { framesOf, info, list, type ListOptions, type Listing } from './commands/list.js';
export {
  mount,
  type Mount,
  type MountOptions,
  type MountReport,
  type ReadFailure,
} from './commands/mount/mount.js';
export { pack } from './commands/pack/pack.js';
export { protect, type ProtectOptions } from './commands/protect.js';
export { reindex, type ReindexOptions } from './commands/sets/reindex.js';
export { remove } from './commands/remove/remove.js';
export { repair } from './commands/repair.js';
export {
  REPORT_FORMATS,
  report,
  type Report,
  type ReportFormat,
  type ReportOptions,
} from './commands/report.js';
export { survey } from './commands/survey/survey.js';
export { verifyMany, type VerifyManyOptions } from './commands/verify/many.js';
export { verify, type VerifyOptions } from './commands/verify/verify.js';
export { saveReport, type SaveOptions } from './export/save-report.js';
export type { TreeOptions } from './files/tree/open-tree.js';
export { openTree, type Tree, type TreeEntry } from './files/tree/tree.js';
export type * from './inspect/views.js';
export type { ByteSource } from './layout/byte-source.js';
export { DATA_KINDS, type DataKind } from './layout/data-kinds.js';
export { MODES, type CodedMode, type Mode, type Score } from './modes.js';
export { checkLayout } from './options.js';
export type {
  AddOptions,
  CodingOptions,
  Device,
  EncryptOptions,
  EntryHooks,
  JobOptions,
  OpenOptions,
  PackOptions,
  ReadOptions,
  RecordedOptions,
  RemoveOptions,
  RepairOptions,
  ScanOptions,
  WriteOptions,
} from './options.js';
export { unfinishedJob, type UnfinishedJob } from './pipeline/commit/unfinished-job.js';
export { inspect, openArchive, withArchive, type Archive } from './reader.js';
export type * from './reports.js';
export type { Progress } from './runtime/progress.js';
export { writeSampleLab } from './samples/lab.js';
