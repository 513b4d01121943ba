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

/** Those that write to the archive that they are given. */
const CHANGING: JobName[] = ['add', 'remove', 'protect', 'reindex', 'clearOldParts', 'changeKeys'];

export function changesArchive(name: string): boolean {
  return CHANGING.some((job) => job === name);
}

export function isJob(name: string): name is JobName {
  return JOBS.some((job) => job === name);
}
