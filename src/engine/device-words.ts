import { sized } from './base/wording.js';
import type { DeviceWork } from './reports.js';

/** How much each device did, and how fast. Nothing is said of a job that started no card. */
export function deviceSentences(devices: DeviceWork[]): string[] {
  if (devices.length <= 1) return [];
  return devices.map(({ name, bytes, busyMs, failure }) => {
    const work = bytes > 0 ? `${sized(bytes)} at ${sized((1000 * bytes) / busyMs)}/s` : 'nothing';
    return `${name} did ${work}${failure ? `, and was given up: ${failure}` : ''}.`;
  });
}
