import type { PlannedFile } from '../plan/planned-file.js';

/** Why a stream stays as it is. An alarming cause is also a warning. */
export interface Refusal {
  refusal: string;
  alarming?: boolean;
}

export const NO_GAIN: Refusal = { refusal: 'its content would take no less room than it does' };
export const NOT_WORTH_IT: Refusal = { refusal: 'rebuilding it would cost more than it saves' };
export const TOO_MANY_CORRECTIONS: Refusal = { refusal: 'its recipe would be too long' };
export const DATA_FOLLOWS: Refusal = {
  refusal: 'other data follows its compressed data, and its content alone would lose that',
};
export const TOO_MUCH_CONTENT: Refusal = { refusal: 'it holds too much for its size' };
export const TOO_DEEP: Refusal = { refusal: 'it lies inside too many containers' };
export const CHANGED: Refusal = { refusal: 'it changed while it was read' };

export function storedWhole(plan: PlannedFile, { refusal, alarming }: Refusal): PlannedFile {
  const reason = `This ${plan.format} file is stored whole, because ${refusal}.`;
  return { ...plan, reason, warning: alarming ? reason : undefined };
}

/** For a container in which a stream may have been refused. */
export function partlyStored(plan: PlannedFile, refused?: Refusal): PlannedFile {
  if (!refused) return plan;
  const sentence = `Some of its compressed data stays as it is, because ${refused.refusal}.`;
  const reason = [plan.reason, sentence].filter(Boolean).join(' ');
  return { ...plan, reason, warning: refused.alarming ? sentence : undefined };
}
