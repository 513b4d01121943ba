// Makes the index of a set from its parts. Nothing but the old index is ever replaced.
import { existsSync, statSync } from 'node:fs';
import { join } from 'node:path';
import type { Archive } from '../../../archive/archive.js';
import type { Encryption } from '../../../archive/keys/encryption.js';
import { LockedError } from '../../../archive/keys/keyring.js';
import { openArchive } from '../../../archive/open-archive.js';
import { isArchiveFile, possibleParts } from '../../../archive/set/places.js';
import { INDEX_NAME } from '../../../archive/set/records.js';
import { PLAN, indexDigestIn, type WorkFolder } from '../../../archive/set/work-folder.js';
import { nameWithoutReplacing } from '../../../archive/writing/new-destination.js';
import { groupsOf } from '../../../base/collections.js';
import { ColdframeError, damage, isDamage } from '../../../base/errors.js';
import { onDisk } from '../../../base/path-text.js';
import { someOf } from '../../../base/wording.js';
import type { ReindexReport } from '../../../reports.js';
import { guardOfFile } from '../../../store/access.js';
import { merged } from '../../commit/intake.js';
import type { Writing } from '../../commit/write-commit.js';
import type { Job } from '../../job.js';
import type { SetPlan } from '../set-job.js';
import {
  accessToIndex,
  commitOfParts,
  commitToIndex,
  installIndex,
  type IndexCommit,
} from '../write-index.js';
import { Choice } from './choose-parts.js';
import { findParts, keyOfParts, type FoundPart } from './found-parts.js';
import { Losses, partOfLostCommit } from './losses.js';
import { TreeCheck } from './tree-check.js';
import { unfinishedParts } from './unfinished-parts.js';

export type Rebuilt = Pick<ReindexReport, 'lacking' | 'passedOver' | 'renamed' | 'warnings'>;

const LATER_KEYS =
  'A key that was added after the last part was written is not in the new index. Add it again.';

/** An index that needs a key is no damage, and is not replaced without it. */
function earlierIndex(folder: string, job: Job): Archive | undefined {
  try {
    return openArchive(folder, { keyring: job.keyring });
  } catch (error) {
    const isLost = isDamage(error) || !isArchiveFile(join(folder, INDEX_NAME));
    if (isLost && !(error instanceof LockedError)) return undefined;
    throw error;
  }
}

/** Keys are only ever added, or else all the parts are written again. */
function fullestKeys(parts: FoundPart[], index?: Archive): Encryption | undefined {
  const key = String(parts[0]?.encryption?.key);
  const all = [index, ...parts.toReversed()].flatMap((one) => one?.encryption ?? []);
  return all
    .filter((one) => String(one.key) === key)
    .sort((a, b) => b.holders.length - a.holders.length)[0];
}

class Rebuilding {
  readonly result: Rebuilt;
  readonly losses: Losses;
  readonly commits: number;
  readonly encryption?: Encryption;
  private readonly times: number[];
  private readonly lastJob?: string;

  constructor(
    private readonly work: WorkFolder,
    readonly choice: Choice,
    index: Archive | undefined,
    private readonly isForced: boolean,
    expected: string[],
  ) {
    const { parts, passedOver } = choice;
    this.losses = new Losses(choice, index, expected);
    this.encryption = fullestKeys(parts, index);
    const root = index?.last.commit.root;
    this.times = root ? [...root.earlier.map(([time]) => time), root.time] : [];
    this.lastJob = root?.set?.job;
    this.commits = Math.max(parts.at(-1)?.record.commit ?? 0, this.times.length);
    this.result = {
      lacking: [],
      passedOver,
      renamed: parts.flatMap(({ found, record: { name } }) =>
        found === name ? [] : [{ found, name }],
      ),
      warnings: [
        ...parts.flatMap(({ found, fault }) => (fault ? [`${found} is damaged: ${fault}.`] : [])),
        ...(!root && parts[0]?.encryption ? [LATER_KEYS] : []),
      ],
    };
  }

  /** The index finds a part by its name. */
  restoreNames(): void {
    const { storage, folder } = this.work;
    for (const part of this.choice.parts) {
      const path = join(folder, part.record.name);
      if (part.found === part.record.name) continue;
      if (existsSync(onDisk(path))) {
        const message = `${part.found} is the part ${part.record.name}, but another file has that name. Move that one out of the folder.`;
        throw new ColdframeError('failed', message);
      }
      nameWithoutReplacing(storage, part.path, path);
      part.path = path;
    }
  }

  async write(writing: Writing): Promise<Archive> {
    const byCommit = new Map(
      groupsOf(this.choice.parts, ({ record }) => record.commit).map((some) => [
        some[0]?.record.commit,
        some,
      ]),
    );
    const trees = new TreeCheck();
    let before: Archive | undefined;
    writing.isLast = false;
    for (let number = 1; number <= this.commits; number++) {
      const parts = byCommit.get(number);
      const commit = parts
        ? commitOfParts(parts, before, writing.job, (part) => this.noteLoss(part))
        : this.emptyCommit(number, before);
      const lost = [...this.losses.omitted].flatMap(([at, some]) =>
        Math.min(Math.max(at, 1), this.commits) === number ? some : [],
      );
      if (lost.length > 0)
        commit.omitted = merged(commit.omitted ?? before?.catalog.omitted ?? [], lost);
      if (before) commit.entries = trees.watch(commit.entries, before);
      before = await commitToIndex(commit, writing, this.work, before);
    }
    await trees.requireTrees(before as Archive, writing.job);
    return before as Archive;
  }

  private emptyCommit(number: number, before?: Archive): IndexCommit {
    const { parts } = this.choice;
    const { record, time, parity } = (parts.find((part) => part.record.commit > number) ??
      parts.at(-1)) as FoundPart;
    const { set: id, job, partSize } = record;
    const set = before?.set ?? { id, job, partSize, parts: [] };
    return {
      entries: [],
      time: this.times[number - 1] ?? time,
      parityPercent: before?.last.commit.root.parity ?? parity,
      // The next `add` must follow a job whose parts are all away, or they would not fit when they are back.
      set: number === this.commits ? { ...set, job: this.lastJob ?? set.job } : set,
    };
  }

  private noteLoss({ path, catalog }: Archive): void {
    const [fault] = catalog.damage;
    if (!fault) return;
    if (!this.isForced)
      throw damage([
        `${path} is damaged: ${fault.what}. Repair it first. `,
        { advice: 'force-reindex' },
      ]);
    this.result.lacking.push(`In ${path}, ${fault.what}.`);
  }
}

/** A claim knows its index by the digest, which an encrypted one does not get again. */
async function renewClaim(
  work: WorkFolder,
  { choice, commits, encryption }: Rebuilding,
): Promise<void> {
  const isPending = choice.passedOver.some(({ kind }) => kind === 'unfinished');
  const [{ claim }, digest] = [work, indexDigestIn(work.folder)];
  if (!claim || !digest) return;
  const retired = claim.retired?.filter((name) => choice.replaced.has(name));
  if (!isPending && retired) return work.stake({ ...claim, after: digest, retired });
  const plan = isPending ? work.get<SetPlan>(PLAN, encryption?.key) : undefined;
  if (isPending && (!plan || plan.commit === commits + 1))
    await work.stake({ ...claim, before: digest });
}

function refusal(folder: string, losses: string[]): ColdframeError {
  const message = `No index was written, since it would lack files of ${folder}. ${someOf(losses, '. ')}. Bring the parts back, or repair them. `;
  return damage([message, { advice: 'force-reindex' }]);
}

async function planRebuilding(
  work: WorkFolder,
  isForced: boolean,
  job: Job,
  expected: string[],
): Promise<Rebuilding> {
  const { folder } = work;
  const index = earlierIndex(folder, job);
  try {
    const unfinished = new Set(unfinishedParts(work, job, index?.set?.parts));
    const names = possibleParts(folder).filter((name) => !unfinished.has(name));
    const key = index ? index.encryption : await keyOfParts(folder, names, job.keyring);
    const choice = new Choice(await findParts(folder, names, key, job), index?.set);
    const reason = 'belongs to a job that has not finished';
    for (const name of unfinished) choice.passedOver.push({ name, kind: 'unfinished', reason });
    const [part] = choice.parts;
    if (!part)
      throw damage(`No index was written, since ${folder} holds no part that can be read.`);

    const own = index?.set?.id === part.record.set ? index : undefined;
    const rebuilding = new Rebuilding(work, choice, own, isForced, expected);
    const { words } = rebuilding.losses;
    if (index && !own)
      words.unshift(`Its ${INDEX_NAME} lists another set than its parts belong to`);
    if (words.length > 0 && !isForced) throw refusal(folder, words);
    await rebuilding.losses.nameFiles(job);
    rebuilding.result.lacking = words.map((one) => `${one}.`);
    return rebuilding;
  } finally {
    index?.close();
  }
}

/** The work folder must be locked. For a copy, the `expected` parts come from the set that it is made of. */
export async function rebuildIndex(
  work: WorkFolder,
  isForced: boolean,
  job: Job,
  expected = [...work.forerunners, ...partOfLostCommit(work.folder)],
): Promise<Rebuilt> {
  const rebuilding = await planRebuilding(work, isForced, job, expected);
  const { choice, encryption, result } = rebuilding;
  rebuilding.restoreNames();
  const write = (writing: Writing): Promise<Archive> => rebuilding.write(writing);
  // Parts that come back from a store may have lost their permissions.
  const path = join(work.folder, INDEX_NAME);
  const old = statSync(onDisk(path), { bigint: true, throwIfNoEntry: false });
  const access = accessToIndex(choice.parts, ...(old ? [guardOfFile(path, old)] : []));
  result.warnings.push(...(await installIndex(work, { id: '', access, encryption, write }, job)));
  if (result.lacking.length === 0) await renewClaim(work, rebuilding);
  return result;
}
