// Verifies, extracts and repairs one injured archive, and holds each to what the others said.
import * as fs from 'node:fs';
import { join } from 'node:path';
import { HEADER_BYTES } from '../../src/engine/archive/header.js';
import {
  ColdframeError,
  extract,
  repair,
  verify,
  type VerifyReport,
} from '../../src/engine/index.js';
import { mendingSentence } from '../../src/engine/protection-words.js';
import { withBadSectors } from '../../test/support/read-faults.js';
import { ONE_THREAD, filesIn, type Subject } from './history.js';
import type { Injury } from './injury.js';

export interface Outcome {
  /** `verify` said that all of the damage can be mended. */
  promised: boolean;
  /** `repair` gave back the archive, byte for byte. */
  mended: boolean;
  /** The last commit was gone, and no header named it, so `repair` gave the archive as it was before. */
  shortened: boolean;
  filesRestored: number;
  faults: string[];
}

/** Any other error is a fault of the product, and ends the campaign. */
async function orRefusal<T>(job: Promise<T>): Promise<T | ColdframeError> {
  return job.catch((error: unknown) => {
    if (error instanceof ColdframeError) return error;
    throw error;
  });
}

function isPromised(verdict: VerifyReport | ColdframeError): boolean {
  if (verdict instanceof ColdframeError) return verdict.message.includes(mendingSentence(true));
  return verdict.protection.mendable === true;
}

async function restoreFaults(
  subject: Subject,
  isOlder: boolean,
  verdict: VerifyReport | ColdframeError,
  damaged: string,
  target: string,
): Promise<[faults: string[], files: number]> {
  const report = await orRefusal(extract(damaged, target, ONE_THREAD));
  const files = filesIn(target);
  const faults: string[] = [];
  const tellsOfDamage = isOlder || report instanceof ColdframeError || report.damage.length > 0;
  for (const [path, bytes] of files) {
    const versions = subject.versions.get(path)?.slice(tellsOfDamage ? 0 : -1) ?? [];
    if (!versions.some((version) => version.equals(bytes))) faults.push(`wrong bytes in ${path}`);
  }
  if (!tellsOfDamage) {
    const failed = new Set(report.failed.map(({ path }) => path));
    const silent = [...subject.versions.keys()].filter(
      (path) => !files.has(path) && !failed.has(path),
    );
    faults.push(...silent.map((path) => `${path} was lost in silence`));
  }
  for (const { path, type, check } of verdict instanceof ColdframeError ? [] : verdict.entries) {
    if (type === 'file' && check === 'identical' && !files.has(path)) {
      faults.push(`${path} passed verify, but was not restored`);
    }
  }
  return [faults, files.size];
}

export async function runTrial(subject: Subject, injury: Injury, folder: string): Promise<Outcome> {
  const [damaged, copy, target] = [
    join(folder, 'damaged.cfa'),
    join(folder, 'mended.cfa'),
    join(folder, 'out'),
  ];
  for (const path of [copy, target]) fs.rmSync(path, { recursive: true, force: true });
  fs.writeFileSync(damaged, injury.bytes);
  const whole = subject.bytes;
  const isHarmed =
    !injury.bytes.subarray(0, whole.length).equals(whole) || injury.badSectors.length > 0;

  return withBadSectors(damaged, injury.badSectors, async () => {
    const verdict = await orRefusal(verify(damaged, ONE_THREAD));
    const promised = isPromised(verdict);
    const isOlder =
      injury.mayBeOlder && !(verdict instanceof ColdframeError) && verdict.commit < subject.commit;
    const [faults, filesRestored] = await restoreFaults(subject, isOlder, verdict, damaged, target);
    const repaired = await orRefusal(repair(damaged, copy, ONE_THREAD));
    const output =
      repaired instanceof ColdframeError || !repaired.ok ? undefined : fs.readFileSync(copy);
    const mended = output?.equals(whole) ?? false;
    const shortened =
      !mended &&
      !(repaired instanceof ColdframeError) &&
      (isOlder || repaired.warnings.some((warning) => warning.includes('no longer said'))) &&
      !!output?.subarray(HEADER_BYTES).equals(whole.subarray(HEADER_BYTES, output.length));

    if (isHarmed && !isOlder && !(verdict instanceof ColdframeError) && verdict.ok)
      faults.push('verify saw no damage');
    if (isHarmed && injury.withinPromise && !promised)
      faults.push('a run that it should survive cannot be mended');
    if (promised && !mended && !shortened) faults.push('verify promised what repair did not mend');
    if (output && !mended && !shortened) faults.push('repair passed other bytes off as whole');
    return { promised, mended, shortened, filesRestored, faults };
  });
}
