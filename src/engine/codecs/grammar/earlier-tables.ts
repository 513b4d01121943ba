import { ColdframeError, damage, messageOf, orDamage } from '../../base/errors.js';
import type { EarlierFrames } from '../coder.js';
import { grammarAddon } from './native.js';
import { copyTableTransform, isStep } from './transforms.js';

export interface StoredTable {
  /** Its number in its generation. */
  block: number;
  frame: number;
  bytes: Uint8Array;
}

/** The frames that the archive's genomes need, last first. */
function neededFrames(frames: EarlierFrames): number[] {
  const needed = new Set<number>();
  for (const number of frames.framesIn('grammar')) {
    const frame = orDamage(() => frames.parse(number));
    if (!(frame instanceof ColdframeError)) for (const need of frame.needs) needed.add(need);
  }
  return [...needed].sort((a, b) => b - a);
}

function blockIn(frames: EarlierFrames, number: number): number {
  const { root } = frames.parse(number);
  if (!isStep(root, copyTableTransform)) throw damage(`frame ${number} holds no copy table`);
  try {
    return grammarAddon().blockOfCopyTable(root.body);
  } catch (error) {
    throw damage(messageOf(error), error);
  }
}

/**
 * The copy tables of an archive's last generation, in order, each checked on disk as it is read.
 * Damaged ones are left out, so nothing new comes to depend on them.
 */
export function* lastGeneration(frames: EarlierFrames): Generator<StoredTable> {
  const tables: Omit<StoredTable, 'bytes'>[] = [];
  for (const frame of neededFrames(frames)) {
    const block = orDamage(() => blockIn(frames, frame));
    if (block instanceof ColdframeError) continue;
    if (block >= (tables.at(-1)?.block ?? Infinity)) break;
    tables.push({ block, frame });
  }
  for (const table of tables.reverse()) {
    const bytes = orDamage(() => frames.decode(table.frame));
    if (!(bytes instanceof ColdframeError)) yield { ...table, bytes };
  }
}
