import type { JobCommand } from '../../reports.js';
import { extractSteps } from './extract-steps.js';
import { packSteps } from './pack-steps.js';
import type { Steps } from './steps.js';
import { verifySteps } from './verify-steps.js';

export const STEPS = {
  pack: packSteps,
  verify: verifySteps,
  extract: extractSteps,
} as unknown as Record<JobCommand, Steps>;
