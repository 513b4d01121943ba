const JOBS = [
  'pack',
  'add',
  'verify',
  'restore',
  'remove',
  'protect',
  'repair',
  'reindex',
  'clearOldParts',
  'encrypt',
  'changeKeys',
  'export',
  'report',
  'openCopy',
] as const;
export type JobName = (typeof JOBS)[number];

export function isJob(name: string): name is JobName {
  return JOBS.some((job) => job === name);
}
