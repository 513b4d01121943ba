// The archive of sequencing reads. Making it needs samtools.
import { tool } from '../support/compressors.js';
import { FASTQ_FORMS, RARE_FASTQ_FORMS, fastq, sam, sequencingRun } from '../support/reads.js';
import { packing, type Recipe } from './packing.js';

function samples() {
  const run = sequencingRun({ pairs: 60, genomeBases: 1500 });
  const forms = Object.entries(FASTQ_FORMS).map(([name, write], index) => [
    `${name}.fq`,
    Buffer.from(write(run.slice(8 * index, 8 * index + 8))),
  ]);
  const long = sequencingRun({ pairs: 4, length: 900, genomeBases: 2000, deletionSpacing: 40 });
  const alignments = Buffer.from(sam(run));
  const files = {
    ...Object.fromEntries(forms),
    'long.fastq': Buffer.from(fastq(long)),
    'uuids.fq': Buffer.from('@0a1b2c3d-77fe\nAC\n+\n!!\n@f0e1d2c3-09ab\nGT\n+\n~~\n'.repeat(9)),
    'aligned.sam': alignments,
    'placed-again.sam': Buffer.from(sam(Array(3).fill(run.slice(0, 10)).flat())),
    'aligned.bam': tool('samtools', 'view', '--no-PG', '-b')(alignments),
  };
  return { files };
}

function rareSamples() {
  const run = sequencingRun({ pairs: 10, genomeBases: 400 });
  const forms = Object.entries(RARE_FASTQ_FORMS).map(([name, write]) => [
    `${name}.fq`,
    Buffer.from(write(run)),
  ]);
  const tabs = Buffer.from(sam(run).replaceAll('\n', '\t\n'));
  return { files: { ...Object.fromEntries(forms), 'ends-in-tabs.sam': tabs } };
}

export const READS: Record<string, Recipe> = {
  reads: (folder, archive) => packing(samples, { mode: 'reads' })(folder, archive),
  'rare-reads': (folder, archive) => packing(rareSamples, { mode: 'reads' })(folder, archive),
};
