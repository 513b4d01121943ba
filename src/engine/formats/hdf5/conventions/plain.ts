import { millimetresIn } from '../../volume-facts.js';
import { usableStep, type Convention, type Meaning } from './convention.js';

/** Fiji's HDF5 plugin writes a voxel's size along z, y and x under this name, and others follow it. */
const VOXEL_SIZE = 'element_size_um';

const SIZED_VOLUME: Meaning = {
  role: 'volume',
  facts(dataset, _group, sizes) {
    const steps = dataset.attribute(VOXEL_SIZE)?.numbers() ?? [];
    const stepAlong = (axis: number): number => steps[axis + steps.length - sizes.length] ?? NaN;
    return { spacing: sizes.map((_, axis) => usableStep(stepAlong(axis) * millimetresIn('um'))) };
  },
};

export const PLAIN: Convention = {
  format: 'HDF5',
  matches: () => true,
  meaningOf: ({ object, sizes }) =>
    sizes.length > 1 && object.attribute(VOXEL_SIZE) ? SIZED_VOLUME : undefined,
};
