import { readArrays } from '../arrays/arrays.js';
import type { Reading, Recogniser } from '../reading.js';
import { hdf5Start, readHdf5 } from './hdf5.js';

export const recogniseHdf5: Recogniser = (head, probe) => {
  const start = hdf5Start(head, probe);
  const read = (): Reading => {
    const { format, arrays } = readHdf5(probe, start ?? 0);
    return { ...readArrays(probe, arrays), format };
  };
  return start === undefined ? undefined : { kind: 'other', format: 'HDF5', read };
};
