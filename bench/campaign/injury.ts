import type { Random } from '../../src/engine/samples/random.js';
import {
  appendedTo,
  cut,
  deleted,
  flipped,
  inserted,
  inverted,
  zeroed,
  type Harm,
} from '../../test/support/harm.js';
import { SECTOR } from '../../test/support/read-faults.js';
import { noise, pick, type Subject } from './history.js';

export const KINDS = [
  'flips',
  'zeroed sector',
  'unreadable sector',
  'bad run',
  'cut',
  'insertion',
  'deletion',
  'stale header',
] as const;
type Kind = (typeof KINDS)[number];

export interface Injury {
  bytes: Buffer;
  badSectors: number[];
  kind: Kind | 'two or three together';
  /** It is one run, no longer than `verify` said that the whole archive would survive. */
  withinPromise: boolean;
  /** Its header is stale, and the commit that follows is harmed too: that may leave a whole, older archive. */
  mayBeOlder: boolean;
  story: string;
}

/** Small numbers as often as large ones. */
function upTo(random: Random, most: number): number {
  return Math.max(1, Math.floor(most ** (random.below(1001) / 1000)));
}

export function randomInjury(random: Random, subject: Subject): Injury {
  let { bytes } = subject;
  const badSectors: number[] = [];
  const stories: string[] = [];
  let run = Infinity;
  const possible = KINDS.filter((kind) => kind !== 'stale header' || subject.earlier);
  const kinds = Array.from({ length: pick(random, [1, 1, 2, 3]) }, () => pick(random, possible));
  // The backup is made before anything else can happen to it.
  for (const kind of kinds.sort((a, b) => KINDS.indexOf(b) - KINDS.indexOf(a))) {
    // Headers, catalogs and repair data lie near the ends, so those get more than their share.
    const { length } = bytes;
    const at = pick(random, [
      random.below(length),
      random.below(length),
      upTo(random, length) - 1,
      length - upTo(random, length),
    ]);
    const sector = Math.floor(at / SECTOR);
    const span = pick(random, [
      upTo(random, length),
      upTo(random, 600),
      subject.survivesBytes || SECTOR,
    ]);
    const shift = pick(random, [1, 1, 512, upTo(random, 2 * SECTOR)]);
    const harms: Record<Kind, () => [harm: Harm, size: number, run?: number]> = {
      flips: () => {
        const count = upTo(random, 60);
        return [flipped(count, random.below(2 ** 30)), count, count === 1 ? 1 : undefined];
      },
      'zeroed sector': () => [zeroed(sector * SECTOR, SECTOR), SECTOR, SECTOR],
      'unreadable sector': () => (badSectors.push(sector), [(same) => same, SECTOR, SECTOR]),
      'bad run': () => [inverted(at, span), span, span],
      cut: () => [cut(Math.min(span, length - 1)), span, span],
      insertion: () => [inserted(at, noise(random, shift)), shift],
      deletion: () => [deleted(at, Math.min(shift, length - 1)), shift],
      'stale header': () => [appendedTo(subject.earlier ?? Buffer.of()), 0, 0],
    };
    const [harm, size, spoilt = Infinity] = harms[kind]();
    [bytes, run] = [harm(bytes), spoilt];
    stories.push(`${kind} of ${size} at ${at}`);
  }
  const [only, ...more] = kinds as [Kind, ...Kind[]];
  return {
    bytes,
    badSectors: badSectors.filter((sector) => sector * SECTOR < bytes.length),
    kind: more.length > 0 ? 'two or three together' : only,
    withinPromise: more.length === 0 && run <= subject.survivesBytes,
    mayBeOlder: more.length > 0 && kinds.includes('stale header'),
    story: stories.join('; '),
  };
}
