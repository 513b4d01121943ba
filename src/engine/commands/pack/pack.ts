import { settleEncryption } from '../../archive/keys/key-options.js';
import { DEFAULT_PARITY } from '../../archive/parity/protection.js';
import { looksLikeSet } from '../../archive/set/places.js';
import { newDestination } from '../../archive/writing/new-destination.js';
import { ColdframeError } from '../../base/errors.js';
import { checkOptions } from '../../base/option.js';
import { PACK_OPTIONS, type PackOptions } from '../../options.js';
import { accessToSources, commitIntake } from '../../pipeline/commit/intake.js';
import { asResumed, claimOf } from '../../pipeline/commit/unfinished-job.js';
import { writingTo } from '../../pipeline/commit/write-commit.js';
import { runJob } from '../../pipeline/job.js';
import { placeWarnings } from '../../pipeline/scan/archive-place.js';
import { scan } from '../../pipeline/scan/scan.js';
import { contentNames } from '../../pipeline/unwrap/content-names.js';
import type { PackReport } from '../../reports.js';
import { diskStorage } from '../../store/storage.js';
import { setNameOf } from '../sets/new-set.js';
import { packSet } from '../sets/write-set.js';
import { finishedPack } from './finished-pack.js';

/** Packs files and folders into a new archive or set, and checks that every byte comes back. */
export async function pack(
  sources: string[],
  archive: string,
  options: PackOptions = {},
): Promise<PackReport> {
  checkOptions(PACK_OPTIONS, options);
  const typed = archive;
  archive = setNameOf(typed);
  const isFolder = [archive, `${archive}.partial`].some(looksLikeSet);
  const isSet = options.partSize !== undefined || (!!options.resume && isFolder);
  if (!isSet) archive = typed;
  if (!isSet && options.shareSize !== undefined)
    throw new ColdframeError('usage', 'Only a set has shares. Give a part size as well.');
  let resumed;
  [sources, options, resumed] = asResumed('pack', archive, sources, settleEncryption(options));
  return runJob(PACK_OPTIONS, options, async (job) => {
    if (isSet) return packSet(sources, archive, options, job);
    const finished = options.resume && (await finishedPack(sources, archive, job, options));
    if (finished) return finished;

    const lacked = resumed && job.keyring.lackedBy(resumed, options.recipients);
    if (lacked) {
      const message = `A resumed job keeps its keys, and ${lacked} is not among them. Finish the job without it, and then add it.`;
      throw new ColdframeError('failed', message);
    }
    const encryption =
      resumed ?? (options.encrypt ? job.keyring.newEncryption(options.recipients) : undefined);
    const found = await scan(sources, job, [archive, `${archive}.partial`]);
    const intake = { ...found, contentNames: contentNames(found, options) };
    const destination = newDestination(options.storage ?? diskStorage, archive, {
      ...claimOf('pack', sources, options),
      access: accessToSources(found),
      force: options.force,
      encryption,
    });
    return writingTo(destination, job, (writing) => {
      destination.warnings.push(...placeWarnings(sources, archive, options));
      return commitIntake(intake, writing, {
        ...options,
        parity: options.parity ?? DEFAULT_PARITY,
      });
    });
  });
}
