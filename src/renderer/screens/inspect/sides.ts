export type Side = 'original' | 'restored' | 'difference';

export const SIDE_HEADINGS: Record<Side, { name: string; source: string }> = {
  original: { name: 'Original', source: 'read from disk' },
  restored: { name: 'Restored', source: 'decoded from the archive' },
  difference: { name: 'Difference', source: '' },
};

/** Without an original there is one pane: the restored data is never drawn in its place. */
export function sidesOf(hasOriginal: boolean): Side[] {
  return hasOriginal ? ['original', 'restored', 'difference'] : ['restored'];
}
