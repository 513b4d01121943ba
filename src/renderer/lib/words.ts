import { Activity, Dna, File, Layers } from '@lucide/vue';
import type { Component } from 'vue';
import type { Status } from '../../contract/archive.js';
import type { DataKind } from '../../contract/vocabulary.js';

export type Tone = 'good' | 'warn' | 'bad' | 'muted';

export const KINDS: Record<DataKind, { one: string; many: string; icon: Component }> = {
  recording: { one: 'Recording', many: 'Recordings', icon: Activity },
  volume: { one: 'Volume', many: 'Volumes', icon: Layers },
  genome: { one: 'Genome', many: 'Genomes', icon: Dna },
  other: { one: 'Other', many: 'Other files', icon: File },
};

export const STATUS_WORDS: Record<Status, { label: string; tone: Tone }> = {
  damaged: { label: 'Damaged', tone: 'bad' },
  changed: { label: 'Original differs', tone: 'warn' },
  skipped: { label: 'Skipped', tone: 'warn' },
  absent: { label: 'Part not here', tone: 'muted' },
  unchecked: { label: 'Not checked', tone: 'muted' },
  'content-matched': { label: 'Content matched', tone: 'good' },
  identical: { label: 'Identical', tone: 'good' },
  excluded: { label: 'Left out', tone: 'muted' },
  earlier: { label: 'Left out earlier', tone: 'muted' },
};

/** Amounts of repair data, in percent of the archive. */
export const PARITY_CHOICES = [2, 5, 10, 20];
export const DEFAULT_PARITY = 5;

/** Powers of 1000, like every size in the window. So each is below the limit that it is named for. */
export const PART_SIZES = [
  { size: 1e9, use: '' },
  { size: 4e9, use: 'fits FAT32' },
  { size: 5e9, use: 'one upload to S3' },
  { size: 50e9, use: '' },
  { size: 200e9, use: '' },
  { size: 1e12, use: '' },
];
export const DEFAULT_PART_SIZE = 50e9;
