import { join } from 'node:path';
import { pack, planPack, type PackOptions, type PlanOptions } from '../../src/engine/index.js';
import { KIB, labFor, subjects } from './sets.js';

export const SIZES = { partSize: 64 * KIB, shareSize: 120 * KIB };

export async function planned(
  options: PackOptions & PlanOptions = {},
  files: Parameters<typeof labFor>[0] = subjects(6, 12 * KIB),
) {
  const lab = labFor(files);
  const status = await planPack([lab.source], lab.set, { ...SIZES, ...options });
  return { ...lab, ...status };
}

export async function packed(options: PackOptions = {}) {
  const lab = labFor(subjects(6, 12 * KIB));
  await pack([lab.source], lab.set, { ...SIZES, ...options });
  return { ...lab, jobFolder: join(lab.folder, 'job') };
}
