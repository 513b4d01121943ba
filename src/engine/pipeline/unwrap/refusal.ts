import type { Wrapper } from '../../wrappers/wrapper.js';
import type { PlannedFile } from '../plan/planned-file.js';

/** Why a wrapped file is stored whole. An alarming cause is also a warning. */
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
export const CHANGED: Refusal = { refusal: 'it changed while it was read' };

export function storedWhole(
  plan: PlannedFile,
  wrapper: Wrapper,
  { refusal, alarming }: Refusal,
): PlannedFile {
  const reason = `This ${wrapper.name} file is stored whole, because ${refusal}.`;
  return { ...plan, reason, warning: alarming ? reason : undefined };
}
