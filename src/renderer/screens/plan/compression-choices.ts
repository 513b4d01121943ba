import type { CodingChoices } from '../../../contract/plan-requests.js';

type Worded<Option extends keyof CodingChoices> = {
  choice: NonNullable<CodingChoices[Option]>;
  label: string;
  text: string;
}[];

export const UNWRAP_CHOICES: Worded<'unwrap'> = [
  {
    choice: 'on',
    label: 'Look inside',
    text: 'Shrinks the samples in them, and rebuilds each file bit for bit.',
  },
  {
    choice: 'off',
    label: 'Leave compressed data as it is',
    text: 'Gives back the same files sooner, and saves less.',
  },
];

export const GZIP_CHOICES: Worded<'gzip'> = [
  {
    choice: 'exact',
    label: 'Give back the same .gz',
    text: 'Shrinks what is inside if the gzip can be rebuilt bit for bit, or else keeps it as it is.',
  },
  {
    choice: 'content',
    label: 'Keep only the content',
    text: 'Comes back uncompressed, without .gz. The gzip is not kept.',
  },
  {
    choice: 'store',
    label: 'Keep it as it is',
    text: 'Gives back the same .gz, and saves nothing.',
  },
];
