import { mkdir, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { syntheticCt } from './ct.js';
import { syntheticEeg } from './eeg.js';
import { syntheticStrains } from './genomes.js';

const STRAINS = 6;

const NOTE = `Synthetic sample data

Coldframe generated every file in this folder. None of it comes from a person or an organism.

eeg/      Resting EEG: the 10-20 electrodes and an ECG lead, as EDF+
ct/       A chest phantom, as a DICOM series
genomes/  Related strains of an invented bacterium, as FASTA
`;

function* sampleFiles(): Generator<[path: string, contents: string | Buffer]> {
  const numbered = (index: number): string => String(index + 1).padStart(2, '0');
  yield ['README.txt', NOTE];
  for (const subject of [0, 1]) {
    yield [`eeg/synthetic-rest-${numbered(subject)}.edf`, syntheticEeg(subject)];
  }
  for (const [index, slice] of syntheticCt(0).entries()) {
    yield [`ct/synthetic-chest-${numbered(index)}.dcm`, slice];
  }
  for (const [index, strain] of syntheticStrains(0, STRAINS).entries()) {
    yield [`genomes/synthetic-strain-${numbered(index)}.fasta`, strain];
  }
}

/** Writes a small synthetic lab folder, the same every time. */
export async function writeSampleLab(folder: string): Promise<void> {
  for (const [path, contents] of sampleFiles()) {
    await mkdir(dirname(join(folder, path)), { recursive: true });
    await writeFile(join(folder, path), contents);
  }
}
