import type { Omission } from '../reports.js';

export function omissionLabel({ missing }: Omission): string {
  return missing ? 'Not in the archive' : 'Left out';
}

export function omissionLines(omitted: Omission[]): string[] {
  return omitted.map((one) => `${omissionLabel(one)}: ${one.path}: ${one.reason}`);
}
