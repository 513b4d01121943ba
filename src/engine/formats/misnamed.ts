import type { Probe } from '../layout/byte-source.js';
import type { Match } from './reading.js';
import { splitName } from './sidecar.js';

export const startsOtherwise = (format: string): string =>
  `It is named like ${format}, but does not start as that does.`;
const lacks = (extension: string): string =>
  `No readable ${extension} header for it lies in its folder.`;

const REASONS = new Map([
  ['edf', startsOtherwise('EDF')],
  ['bdf', startsOtherwise('BDF')],
  ['dcm', startsOtherwise('DICOM')],
  ['nii', startsOtherwise('NIfTI')],
  ['nrrd', startsOtherwise('NRRD')],
  ['mha', startsOtherwise('MetaImage')],
  ['tif', startsOtherwise('TIFF')],
  ['tiff', startsOtherwise('TIFF')],
  ['eeg', lacks('.vhdr')],
  ['fdt', lacks('.set')],
]);

/** Says why a file that nothing recognised is not modelled, where its name promised samples. */
export function explainMisnamed(probe: Probe): Match | undefined {
  const reason = REASONS.get(splitName(probe.name).extension);
  return reason ? { kind: 'other', format: '', read: () => ({ reason }) } : undefined;
}
