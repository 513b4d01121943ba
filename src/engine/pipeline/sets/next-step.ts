// Decides what goes into a part next. A part takes only what is sure to fit, and then sees how much
// room that has left, so nothing is coded twice. Folders and series stay whole where they may.
import { Bond } from './plan-items.js';

/** A part is not closed early, for the sake of a folder, before it is this full. */
const LEAST_FILL = 0.1;
const MOST_COMPANIONS = 4;

/** The bytes that something takes in a part. */
export interface Demand {
  atMost: number;
  /** A high guess, and a low one. */
  likely: number;
  hoped: number;
}

export interface Filling {
  /** Of each unit that is left, with the one before it. */
  bonds: ArrayLike<number>;
  demandOf(unit: number): Demand;
  room: number;
  /** The room of an empty part. */
  capacity: number;
}

/** `take`: the units up to `end` are sure to fit. `try`: they may fit, and belong together. */
export type Step = { action: 'take' | 'try'; end: number } | { action: 'close' };

/** The furthest that what is sure to fit reaches, without starting on anything that it cannot finish. */
function reachOf({ bonds, demandOf, room }: Filling, from: number, level: number): number {
  let [end, bytes] = [from, 0];
  for (let at = from + 1; at <= bonds.length && (bytes += demandOf(at - 1).atMost) <= room; at++) {
    const bond = bonds[at] ?? -1;
    if (bond <= level) [end, level] = [at, bond];
  }
  return end;
}

export function nextStep(filling: Filling, from: number): Step {
  const { bonds, demandOf, room, capacity } = filling;
  // From the largest group that starts here, such as a subject, down to a single unit.
  for (let level = bonds[from] ?? 0; ;) {
    const reach = reachOf(filling, from, level);
    if (reach > from) return { action: 'take', end: reach };
    let [end, likely, hoped, inner] = [from, 0, 0, Infinity];
    do {
      if (end > from) inner = Math.min(inner, bonds[end] as number);
      const demand = demandOf(end++);
      [likely, hoped] = [likely + demand.likely, hoped + demand.hoped];
    } while ((bonds[end] ?? -1) > level && (hoped <= capacity || end - from <= MOST_COMPANIONS));
    if (likely > room && hoped <= capacity && room <= (1 - LEAST_FILL) * capacity)
      return { action: 'close' };
    const areCompanions =
      inner % Bond.perLevel === Bond.companions && end - from <= MOST_COMPANIONS;
    if (end - from === 1 || (areCompanions && hoped <= capacity)) return { action: 'try', end };
    level = inner;
  }
}
