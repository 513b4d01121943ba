import { createHash } from 'node:crypto';
import { groupsOf } from '../../base/collections.js';
import type { Job } from '../../pipeline/job.js';
import type { PlannedFile } from '../../pipeline/plan/planned-file.js';
import type { Input } from '../../pipeline/scan/input.js';
import { fileBehind } from '../../pipeline/unwrap/content-input.js';
import { spread } from './costs.js';

/** The copies of smaller files take too little room to be worth a read of each. */
const SMALLEST_BYTES = 4096;
const QUICK = { spots: 3, spotBytes: 1024 };
const THOROUGH = { spots: 16, spotBytes: 256 * 1024 };
const THOROUGH_CHECKS = 32;

/** A hash of the file's two ends and of spots between. A file that cannot be read is like no other. */
function spotHash(input: Input, { spots, spotBytes }: typeof QUICK): string | Input {
  try {
    const hash = createHash('sha256');
    const bytes = Buffer.alloc(Math.min(spotBytes, Math.ceil(input.size / spots)));
    const reader = input.open();
    try {
      for (let spot = 0; spot < spots; spot++) {
        reader.readInto(bytes, Math.floor(((input.size - bytes.length) * spot) / (spots - 1)));
        hash.update(bytes);
      }
    } finally {
      reader.close();
    }
    return hash.digest('base64');
  } catch {
    return input;
  }
}

const fileOfPlan = ({ input }: PlannedFile): Input => fileBehind(input);

/** The plans, less those that the job is likely to find to be copies of others, and store once. */
export async function withoutDuplicates(plans: PlannedFile[], job: Job): Promise<PlannedFile[]> {
  const alike: { copy: PlannedFile; original: PlannedFile }[] = [];
  const large = plans.filter((plan) => fileOfPlan(plan).size >= SMALLEST_BYTES);
  for (const sameSize of groupsOf(large, (plan) => fileOfPlan(plan).size)) {
    const originals = new Map<unknown, PlannedFile>();
    for (const plan of sameSize.length > 1 ? sameSize : []) {
      const hash = spotHash(fileOfPlan(plan), QUICK);
      const original = originals.get(hash);
      if (original) alike.push({ copy: plan, original });
      else originals.set(hash, plan);
      await job.advance();
    }
  }

  // Masks and strains can agree in a few spots, so a sample shows what share are true copies.
  const checked = spread(alike, THOROUGH_CHECKS);
  const confirmed: boolean[] = [];
  for (const { copy, original } of checked) {
    confirmed.push(
      spotHash(fileOfPlan(copy), THOROUGH) === spotHash(fileOfPlan(original), THOROUGH),
    );
    await job.advance();
  }
  const copies = new Set(
    alike
      .filter((_, index) => confirmed[Math.floor((index * checked.length) / alike.length)])
      .map(({ copy }) => copy),
  );
  return plans.filter((plan) => !copies.has(plan));
}
