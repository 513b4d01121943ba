/** The modes that a frame can be coded in. */
export const CODED_MODES = [
  'same-lane',
  'high-first',
  'residual',
  'waveform',
  'volume',
  'grammar',
  'zstd',
  'store',
] as const;
export type CodedMode = (typeof CODED_MODES)[number];

/** The modes that a user can ask for: `auto` and `gpx` each select among coded modes. */
export const MODES = ['auto', 'gpx', ...CODED_MODES] as const;
export type Mode = (typeof MODES)[number];
