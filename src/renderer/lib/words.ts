import { Activity, Dna, File, Layers } from '@lucide/vue';
import type { Component } from 'vue';
import type { Status } from '../../contract/archive.js';
import type { DataKind, Mode } from '../../contract/vocabulary.js';

export type Tone = 'good' | 'warn' | 'bad' | 'muted';

export const KINDS: Record<DataKind, { one: string; many: string; icon: Component }> = {
  recording: { one: 'Recording', many: 'Recordings', icon: Activity },
  volume: { one: 'Volume', many: 'Volumes', icon: Layers },
  genome: { one: 'Genome', many: 'Genomes', icon: Dna },
  other: { one: 'Other', many: 'Other files', icon: File },
};

export const MODE_SENTENCES: Record<Mode, string> = {
  auto: 'Picks the mode that suits each file, and says why.',
  waveform: 'Predicts each sample from earlier ones and from the other channels.',
  volume: 'Predicts each voxel from its neighbours and from the slice before.',
  grammar: 'Stores sequence that several files share only once.',
  gpx: 'Scores same-lane, high-first and residual, and takes the smallest.',
  'same-lane': 'Codes each byte of a 16-bit sample given the same byte of the one before.',
  'high-first': 'Codes the high byte of a 16-bit sample, then the low byte given the high.',
  residual: 'Codes the difference between each 16-bit sample and the one before.',
  zstd: 'Zstandard, a general compressor that knows nothing of the data.',
  store: 'Keeps the bytes as they are, and saves nothing.',
};

const GPX_MODES: Mode[] = ['gpx', 'same-lane', 'high-first', 'residual'];

/** The modes worth offering for each kind. */
export const MODES_OF_KIND: Record<DataKind, Mode[]> = {
  recording: ['auto', 'waveform', ...GPX_MODES, 'zstd', 'store'],
  volume: ['auto', 'volume', ...GPX_MODES, 'zstd', 'store'],
  genome: ['auto', 'grammar', 'zstd', 'store'],
  other: ['auto', 'zstd', 'grammar', ...GPX_MODES, 'store'],
};

export const STATUS_WORDS: Record<Status, { label: string; tone: Tone }> = {
  damaged: { label: 'Damaged', tone: 'bad' },
  changed: { label: 'Original differs', tone: 'warn' },
  skipped: { label: 'Skipped', tone: 'warn' },
  unchecked: { label: 'Not checked', tone: 'muted' },
  'content-matched': { label: 'Content matched', tone: 'good' },
  identical: { label: 'Identical', tone: 'good' },
  excluded: { label: 'Left out', tone: 'muted' },
  earlier: { label: 'Left out earlier', tone: 'muted' },
};

/** Amounts of repair data, in percent of the archive. */
export const PARITY_CHOICES = [2, 5, 10, 20];
export const DEFAULT_PARITY = 5;
