// Small sound files to make mutants of. The first of each set has the samples, and the last the header.
import {
  brainVisionHeader,
  EEGLAB_DATASET,
  ramp,
  joined,
  matFile,
  metaImageHeader,
  niftiHeader,
  nrrdHeader,
  smallDicom,
  smallEdf,
  tiffFile,
  tiffPage,
  VOXELS,
  wfdbHeader,
  type Files,
} from './format-files.js';
import * as make from './instrument-files.js';

const matrix = [2, 0, 0, 0, 0, 3, 0, 0, 0, 0, 4, 0];

export const FORMAT_SEEDS: Record<string, Files> = {
  EDF: { file: smallEdf({ onsets: [0, 1, 5] }) },
  BrainVision: {
    'run.eeg': VOXELS,
    'run.vhdr': brainVisionHeader({ DataOffset: '4', TrailerSize: '4' }),
  },
  'vectorized BrainVision': {
    'run.eeg': VOXELS,
    'run.vhdr': brainVisionHeader({ DataOrientation: 'VECTORIZED', DataPoints: '12' }),
  },
  WFDB: { 'rec.dat': VOXELS, 'rec.hea': wfdbHeader('212x1+3') },
  EEGLAB: { 'a.fdt': VOXELS, 'a.set': matFile({ EEG: [EEGLAB_DATASET] }) },
  'compressed EEGLAB': { 'a.fdt': VOXELS, 'a.set': matFile(EEGLAB_DATASET, true) },
  'explicit DICOM': {
    file: smallDicom([
      [0x0028_0006, 'US', 1],
      [0x0028_0008, 'IS', '1'],
      [0x0028_0101, 'US', 12],
    ]),
  },
  'nested DICOM': {
    file: smallDicom([
      [
        0x5200_9229,
        'SQ',
        Buffer.from(
          'feff00e0ffffffff2800459153510000fffffffffeff00e00a00000028005310445302003720feffdde000000000feff0de000000000',
          'hex',
        ),
      ],
    ]),
  },
  'implicit DICOM': { file: smallDicom([], 'implicit').subarray(132) },
  'NIfTI-1': { file: joined(niftiHeader({ matrix }), VOXELS) },
  'NIfTI-2': { file: joined(niftiHeader({ version: 2, matrix }), VOXELS) },
  Analyze: { 'a.img': VOXELS, 'a.hdr': niftiHeader({ magic: '' }) },
  NRRD: { file: joined(nrrdHeader({ 'byte skip': '0', 'line skip': '0' }), VOXELS) },
  MetaImage: {
    'a.raw': VOXELS,
    'a.mhd': metaImageHeader({ HeaderSize: '-1', ElementDataFile: 'a.raw' }),
  },
  TIFF: {
    file: tiffFile(VOXELS, [
      tiffPage(0, { 273: [16, 32], 277: [1], 278: [2], 284: [2], 339: [2] }),
      tiffPage(40, { 277: [1], 284: [2] }),
    ]),
  },
  BigTIFF: {
    file: tiffFile(VOXELS, [tiffPage(16), tiffPage(0, { 322: [2], 323: [3], 324: [40, 52] })], {
      big: true,
    }),
  },
  FASTA: { file: '; note\n>a\nACGTACGT\n>b\nacgtn\n' },
};

const { fifBlock, fifBuffer, fifFile, intanBlocks, intanHeader, nsxHeader, nsxPacket } = make;
const SAMPLES = make.shorts(make.multiplexed(6, 8));
const INFO = intanHeader([3, 0], [0, 0, 1]);

export const INSTRUMENT_SEEDS: Record<string, Files> = {
  SpikeGLX: { 'a.bin': SAMPLES, 'a.meta': make.spikeGlxMeta() },
  'Open Ephys binary': {
    'continuous.dat': SAMPLES,
    '../../structure.oebin': make.OPEN_EPHYS_STRUCTURE,
  },
  'Open Ephys continuous': { 'a.continuous': make.continuousFile([0]) },
  RHD: { a: joined(intanHeader([1, 3], [0, 2]), intanBlocks([60, 1, 1], [0, 600])) },
  RHS: { a: joined(intanHeader('RHS', [3]), intanBlocks([128], [0])) },
  'Intan amplifiers': { 'amplifier.dat': SAMPLES, 'time.dat': Buffer.alloc(64), 'info.rhd': INFO },
  'an Intan channel': { 'amp-A-000.dat': SAMPLES, 'amp-A-001.dat': SAMPLES, 'info.rhd': INFO },
  'raw FIF': {
    a: fifFile(fifBlock(102, make.fifInteger(301, 1), ...ramp(20).map((at) => fifBuffer(at, 2)))),
  },
  'FIF epochs': { a: fifFile(make.FIF_EPOCHS) },
  'a FIF average': { a: fifFile(make.FIF_AVERAGE) },
  NCS: { 'a.ncs': make.ncsFile([0, 5]) },
  'Neuralynx spikes': { 'a.nst': make.STEREOTRODE },
  'NSx 2.1': { 'a.ns2': make.OLD_NSX },
  'the NEV of NSx 2.1': { 'a.ns2': make.OLD_NSX, 'a.nev': make.OLD_NEV },
  'NSx 2.3': { a: joined(nsxHeader(2), nsxPacket(2, 0, 0, 3), nsxPacket(2, 900, 3, 3)) },
  'NSx with stamped samples': {
    a: joined(nsxHeader(3, 1e9), ...ramp(9).map((at) => nsxPacket(3, 1e6 * at, at, 1))),
  },
  CNT: { 'a.cnt': make.cntFile({ stated: 0, block: 4 }) },
  MRC: { 'a.mrc': make.mrcFile(1, make.shorts(ramp(60))) },
};
