// The transforms `numbers` and `flat-file`, and the filters for packed samples.
import { AWKWARD_RECIPES } from '../support/awkward.js';
import { containerFiles } from '../support/containers.js';
import { FLAT_FILES } from '../support/flat-files.js';
import { mutated, randomBases } from '../support/genomes.js';
import { packing, type Recipe } from './packing.js';

const SIZES = { side: 51, slices: 2, samples: 700, channels: 4 };

/** The awkward files of some recipes, without their plain forms. */
export function oddFiles(...names: string[]) {
  const recipes = Object.entries(AWKWARD_RECIPES).filter(
    ([name]) => name === 'helpers' || names.includes(name),
  );
  const files = Object.entries(containerFiles(Object.fromEntries(recipes), SIZES));
  return { files: Object.fromEntries(files.filter(([path]) => path.includes('/odd/'))) };
}

function flatFiles() {
  const bases = randomBases(3007);
  const files = Object.entries(FLAT_FILES).map(([name, write], seed) => [
    name,
    write(name, mutated(bases, seed)),
  ]);
  return { files: Object.fromEntries(files) };
}

export const AWKWARD_ARCHIVES: Record<string, Recipe> = {
  numbers: packing(() =>
    oddFiles(
      '64-bit integers with a wide step',
      'whole numbers as half floats',
      'doubles with gaps',
      'singles with a gain for each channel',
    ),
  ),
  packings: packing(() =>
    oddFiles('TIFF of 10 bits', 'DICOM of 1 bit', 'WFDB format 8', 'WFDB format 310'),
  ),
  'flat-files': packing(flatFiles),
};
