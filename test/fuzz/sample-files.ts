// Small files of every format, as seeds. Real writers make those that they can.
import { gzipSync } from 'node:zlib';
import { gzips, signal, strain } from '../golden/samples.js';
import { AWKWARD_RECIPES } from '../support/awkward.js';
import { tool } from '../support/compressors.js';
import { CONTAINERS, containerFiles } from '../support/containers.js';
import { FLAT_FILES } from '../support/flat-files.js';
import { bytesOf, type Files } from '../support/format-files.js';
import { FORMAT_SEEDS, INSTRUMENT_SEEDS } from '../support/format-seeds.js';
import { randomBases } from '../support/genomes.js';
import { hdf5Files } from '../support/hdf5/files.js';
import { fastq, sam, sequencingRun } from '../support/reads.js';
import { partsOf, type Input } from './target.js';

const SIZES = { side: 52, slices: 4, samples: 2100, channels: 10 };
const AWKWARD_SIZES = { side: 51, slices: 6, samples: 700, channels: 4 };
const MOST_BYTES = 200_000;

function writtenSets() {
  const files = {
    ...containerFiles({ ...CONTAINERS.volume, ...CONTAINERS.recording }, SIZES),
    ...containerFiles(AWKWARD_RECIPES, AWKWARD_SIZES),
  };
  const sets: Record<string, Files> = {};
  for (const [path, bytes] of Object.entries(files)) {
    const [, set = '', name = ''] = /^([^/]+)\/(?:odd\/)?(.+)$/.exec(path) ?? [];
    if (!name.startsWith('plain/')) (sets[set] ??= {})[name] = bytes;
  }
  return sets;
}

function otherSets() {
  const reads = sequencingRun({ pairs: 6, genomeBases: 400 });
  const mates = (mate: number) => fastq(reads.filter((_, at) => at % 2 === mate));
  const flat = Object.entries(FLAT_FILES).map(([name, write]) => [
    name,
    write(name, randomBases(3007)),
  ]);
  const single: Files = {
    ...Object.fromEntries(flat),
    ...hdf5Files().files,
    ...gzips(600).files,
    'a.fa': strain(1),
    'a.fq.gz': gzipSync(fastq(reads)),
    'a.sam': sam(reads),
    'a.bam': tool('samtools', 'view', '--no-PG', '-b')(Buffer.from(sam(reads))),
    'headerless.bin': bytesOf(Int16Array.from(signal(9000, 4, 4))),
  };
  const sets = Object.entries(single).map(([name, bytes]) => [name, { [name]: bytes }]);
  return { ...Object.fromEntries(sets), mates: { 'a_R1.fq': mates(0), 'a_R2.fq': mates(1) } };
}

let allSets: Record<string, Files> | undefined;

export function* sampleFiles(): Generator<Input<null>> {
  allSets ??= { ...FORMAT_SEEDS, ...INSTRUMENT_SEEDS, ...writtenSets(), ...otherSets() };
  for (const [name, files] of Object.entries(allSets)) {
    const parts = partsOf(files);
    if (Buffer.concat(Object.values(parts)).length <= MOST_BYTES)
      yield { name, fixed: null, parts };
  }
}
