export interface Progress {
  stage:
    | 'scanning'
    | 'unzipping'
    | 'packing'
    | 'checking'
    | 'verifying'
    | 'restoring'
    | 'comparing'
    | 'protecting'
    | 'repairing';
  doneBytes: number;
  /** Zero while it is not known. */
  totalBytes: number;
  doneFiles: number;
  totalFiles: number;
}
