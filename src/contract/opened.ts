/** Something of an archive that other programs can open: a mounted folder, or a temporary copy of one file. */
export interface Opened {
  kind: 'folder' | 'copy';
  /** Where it lies on this machine. */
  location: string;
  archive: string;
}
