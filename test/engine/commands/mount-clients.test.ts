// Real programs find the same in a mounted archive as in the folder that was packed.
import { execFileSync } from 'node:child_process';
import { join, resolve } from 'node:path';
import { expect, it } from 'vitest';
import { list } from '../../../src/engine/index.js';
import { hasModules } from '../../support/chunk-filters.js';
import { bgzf, isInstalled } from '../../support/compressors.js';
import { scratchFolder } from '../../support/files.js';
import { smallDicom } from '../../support/format-files.js';
import { randomBases, record } from '../../support/genomes.js';
import { CAN_MOUNT, mounted } from '../../support/mounts.js';
import { sam, sequencingRun } from '../../support/reads.js';
import { packedLab } from '../../support/trees.js';

const HAS_READERS = hasModules('mne', 'h5py', 'pydicom', 'nibabel');

function python(command: string, folder: string) {
  const script = resolve('test/support/mount-clients.py');
  // MNE keeps its settings in the home folder.
  const env = { ...process.env, _MNE_FAKE_HOME_DIR: scratchFolder() };
  return execFileSync('/usr/bin/python3', [script, command, folder], { encoding: 'utf8', env });
}

const samtools = (cwd: string, words: string) =>
  execFileSync('samtools', words.split(' '), { cwd, encoding: 'utf8' });

async function modesIn(archive: string) {
  return Object.fromEntries((await list(archive)).entries.map(({ path, mode }) => [path, mode]));
}

it.skipIf(!CAN_MOUNT || !HAS_READERS)('MNE, h5py, pydicom, nibabel and mmap', async () => {
  const slice = smallDicom([
    [0x0028_0004, 'CS', 'MONOCHROME2'],
    [0x0028_0101, 'US', 16],
    [0x0028_0103, 'US', 0],
  ]);
  const { archive, source } = await packedLab({ 'slice.dcm': slice }, {}, (folder) =>
    python('write', folder),
  );
  expect(await modesIn(archive)).toMatchObject({
    'lab/run.eeg': 'waveform',
    'lab/session.nwb': 'waveform',
    'lab/zipped.nii.gz': 'volume',
  });
  const { folder } = await mounted(archive);
  const found = JSON.parse(python('read', join(folder, 'lab')));
  expect(found).toEqual(JSON.parse(python('read', source)));
  expect([found.MNE[1], found.pydicom[0]]).toEqual([['Stimulus/S  1'], 'Secret^Name']);
});

it.skipIf(!CAN_MOUNT || !isInstalled('samtools'))('samtools, with regions', async () => {
  const genome = record('chr1', randomBases(300_000)) + record('chr2', randomBases(200_000, 1));
  const files = {
    'genome.fa': genome,
    'zipped.fa.gz': bgzf(Buffer.from(genome.replaceAll('chr', 'contig'))),
    'run.sam': sam(sequencingRun({ pairs: 3000, genomeBases: 200_000 })),
  };
  const { archive, source } = await packedLab(files, {}, (folder) => {
    const steps = [
      'faidx genome.fa',
      'faidx zipped.fa.gz',
      'view -b -o run.bam run.sam',
      'index run.bam',
    ];
    for (const step of steps) samtools(folder, step);
  });
  expect(await modesIn(archive)).toMatchObject({
    'lab/run.bam': 'reads',
    'lab/zipped.fa.gz': 'grammar',
  });
  const { folder } = await mounted(archive);
  for (const query of [
    'faidx genome.fa chr2:150001-150300',
    'faidx zipped.fa.gz contig2:150001-150300',
    'view run.bam chr1:120000-125000',
  ]) {
    const found = samtools(join(folder, 'lab'), query);
    expect(found).toBe(samtools(source, query));
    expect(found.length).toBeGreaterThan(300);
  }
});
