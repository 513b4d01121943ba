import { BLOCK_BYTES } from '../../layout/shape.js';
import { inOrder } from '../../runtime/map-in-order.js';
import type { Job } from '../job.js';
import type { PlannedFile, Planner } from '../plan/planner.js';
import { InflatedInput } from './content-input.js';
import { fileOf } from './examine.js';
import { DATA_FOLLOWS, storedWhole } from './refusal.js';
import { UnwrappedGzip } from './unwrapped-file.js';

/**
 * Gives each plan its final form just before it is packed. Gzip files that are kept by content
 * alone are checked on the pool a little ahead, and one that fits a block is inflated only then.
 */
export async function* settleGzips(
  plans: PlannedFile[],
  planner: Planner,
  job: Job,
): AsyncGenerator<PlannedFile, void> {
  const scans = inOrder(plans, job.threads + 1, async (plan) => {
    const file = plan.previewOf;
    if (!file) return { plan };
    const slab = job.pool.takeSlab();
    const scan = await job.waitFor(job.pool.run('scanGzip', { ...fileOf(file), slab }));
    return { plan, inside: { file, slab, scan } };
  });
  for await (const { plan, inside } of scans) {
    if (!inside) {
      yield plan;
      continue;
    }
    const { file, slab, scan } = inside;
    if ('refusal' in scan || scan.hasTail) {
      yield storedWhole(planner.planOne(file), 'refusal' in scan ? scan : DATA_FOLLOWS);
    } else {
      const content = new InflatedInput(file, scan.contentBytes);
      if (content.size <= BLOCK_BYTES) content.inflated = slab.subarray(0, content.size);
      yield { ...planner.planOne(content), gzip: new UnwrappedGzip(file, scan) };
      content.inflated = undefined;
    }
    job.pool.returnSlab(slab);
  }
}
