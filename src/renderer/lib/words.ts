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
  unchecked: { label: 'Not checked', tone: 'muted' },
  'content-matched': { label: 'Content matched', tone: 'good' },
  identical: { label: 'Identical', tone: 'good' },
  excluded: { label: 'Left out', tone: 'muted' },
  earlier: { label: 'Left out earlier', tone: 'muted' },
};

/** Amounts of repair data, in percent of the archive. */
export const PARITY_CHOICES = [2, 5, 10, 20];
export const DEFAULT_PARITY = 5;
