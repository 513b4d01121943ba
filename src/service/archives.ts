import { isDeepStrictEqual } from 'node:util';
import type { ArchiveRef } from '../contract/requests.js';
import { Keyring } from '../engine/archive/keys/keyring.js';
import { CHANGED, withArchive } from '../engine/archive/open-archive.js';
import { setFolderOf } from '../engine/archive/set/places.js';
import { type ArchiveInfo, ColdframeError, info, type PartInfo } from '../engine/index.js';
import { type EntryOutline, outline } from '../engine/inspect/outline.js';
import { realPath } from '../engine/store/disk.js';
import { type Copy, isDamaged, placeOfWhole, stampOf } from './copies.js';
import { doubt, takeBackParts } from './doubts.js';
import type { JobRecord } from './job-record.js';
import { placeOf } from './nested-sources.js';
import { assemble, type Listed, type OpenArchive, otherCommits } from './open-commit.js';
import { partStampsOf } from './parts.js';
import type { Records } from './records.js';

const placeOfArchive = ({ archive }: ArchiveInfo): string =>
  realPath(setFolderOf(archive) ?? archive);

/** Keeps the archive that the window shows. */
export class Archives {
  /** What the user has unlocked since the service started. */
  readonly keyring = new Keyring();
  private current?: OpenArchive;
  /** Where a read has met damage since the last job there began. */
  private readonly doubtedPlaces = new Set<string>();

  constructor(private readonly records: Records) {}

  /** Those of the set that is open. */
  get parts(): PartInfo[] | undefined {
    return this.current?.info.set?.parts;
  }

  /** It throws if an encrypted archive no longer opens, so that none of its names is saved in the clear. */
  async recordsOf({ archive, encrypted }: ArchiveInfo): Promise<Records> {
    if (!encrypted) return this.records;
    const key = await withArchive(
      archive,
      { keyring: this.keyring },
      (open) => open.encryption?.key,
    );
    if (key) return this.records.sealedWith(key);
    throw new ColdframeError('failed', CHANGED);
  }

  async digestsOf(listed: ArchiveInfo): Promise<string[]> {
    const digests = new Set([listed.digest]);
    for await (const { digest } of otherCommits(listed, this.keyring)) digests.add(digest);
    return [...digests];
  }

  /** With those that a set's commits had before, and its parts alone, whose records name the same files. The open one is first. */
  async digestsEver(listed: ArchiveInfo): Promise<string[]> {
    const earlier = listed.set ? await this.records.digestsOfSet(listed.set.id) : [];
    return [...new Set([...(await this.digestsOf(listed)), ...earlier])];
  }

  async eraseRecords(digests: string[]): Promise<void> {
    await Promise.all(digests.map((digest) => this.records.erase(digest)));
  }

  /** Runs a job that writes the last commit again, and erases the old records. If it is cut short, `open` does that. */
  async erasingRecords<T>({ info, stamp }: OpenArchive, job: () => Promise<T>): Promise<T> {
    const place = placeOfArchive(info);
    const erasure = { digests: await this.digestsEver(info), stamp };
    await this.records.planErasure(place, erasure);
    const result = await job();
    await this.records.carryOut(place, erasure);
    return result;
  }

  private async finishErasure(listed: ArchiveInfo): Promise<void> {
    const place = placeOfArchive(listed);
    const erasure = await this.records.plannedErasure(place);
    // Damage may hide a commit that is still there.
    if (!erasure || listed.damage.length > 0) return;
    const now = await this.digestsOf(listed);
    if (!now.includes(erasure.digests[0] ?? '')) await this.records.carryOut(place, erasure);
  }

  /** The last commit, or an earlier one, as the file now has it. */
  async open(archive: string, commit?: number): Promise<OpenArchive> {
    const [stamp, partStamps] = await Promise.all([stampOf(archive), partStampsOf(archive)]);
    const { current } = this;
    const info = current?.info;
    const sameCommit = info?.commit === (commit ?? info?.commits.at(-1)?.number);
    const isSame = current?.stamp === stamp && isDeepStrictEqual(current.partStamps, partStamps);
    if (isSame && sameCommit && info?.archive === archive) return current;

    const { keyring } = this;
    const { info: listed, entries } = await outline(archive, { commit, keyring });
    // Where the records cannot be changed, the archive must still open.
    await this.finishErasure(listed).catch(() => undefined);
    const records = await this.recordsOf(listed);
    const record = await records.read(listed.digest);
    const copy = await records.readCopy(stamp);
    const found = { info: listed, entries, record, stamp };
    return (this.current = assemble(found, copy, partStamps, keyring));
  }

  /** The commit that a request names, which must be the one that the window was shown. */
  async get({ archive, commit, digest }: ArchiveRef): Promise<OpenArchive> {
    const { current } = this;
    if (current?.info.archive === archive && current.info.digest === digest) return current;
    return this.reread({ archive, commit, digest });
  }

  /** The same, after a look at the disk. For requests that act on what the window shows. */
  async reread({ archive, commit, digest }: ArchiveRef): Promise<OpenArchive> {
    const open = await this.open(archive, commit);
    if (open.info.digest === digest) return open;
    throw new ColdframeError('failed', CHANGED);
  }

  /** Takes back the checks of every commit of this copy, under all its names, once a read has met damage. */
  async distrust(archive: string): Promise<void> {
    const whole = placeOfWhole(archive);
    this.doubtedPlaces.add(whole);
    for (const place of new Set([placeOf(archive), whole])) {
      const listed = await info(place, { keyring: this.keyring }).catch(() => null);
      const records = listed ? await this.recordsOf(listed) : this.records;
      await doubt(records, place, listed);
      await takeBackParts(records, place, listed?.set?.parts ?? []);
    }
    if (this.current && placeOfWhole(this.current.info.archive) === whole) this.current = undefined;
  }

  /** A verification that found damage says more than a doubt, but only under the name that it was given. */
  async noteVerified(listed: ArchiveInfo, copy: Copy): Promise<void> {
    if (!isDamaged(copy)) return;
    const whole = placeOfWhole(listed.archive);
    if (whole !== placeOf(listed.archive)) await this.distrust(whole);
    const faulty = listed.set?.parts.filter(({ name }) => copy.parts[name]?.status !== 'whole');
    await takeBackParts(await this.recordsOf(listed), whole, faulty ?? []);
    this.doubtedPlaces.delete(whole);
  }

  /** A job saves checks from before it began. Damage that any read has met meanwhile outlasts those. */
  async keepingDoubts<T>(archive: string, job: () => Promise<T>): Promise<T> {
    const whole = placeOfWhole(archive);
    this.doubtedPlaces.delete(whole);
    const result = await job();
    // The job is done even if the archive has gone since.
    if (this.doubtedPlaces.has(whole)) await this.distrust(archive).catch(() => undefined);
    return result;
  }

  /** Saves a change to the open commit's record. */
  async keep(
    info: ArchiveInfo,
    entries: EntryOutline[],
    record: JobRecord,
    stamp: string,
  ): Promise<void> {
    const records = await this.recordsOf(info);
    const copy = await records.readCopy(stamp);
    const partStamps = await partStampsOf(info.archive);
    this.current = assemble({ info, entries, record, stamp }, copy, partStamps, this.keyring);
    const set = info.set?.id ?? info.partOf?.set;
    if (set) await this.records.noteInSet(set, info.digest);
    await records.write(info.digest, record);
  }

  /** Saves what a job has learnt, and makes that commit the open one. It may have written to `before`. */
  async saveResult(listed: Listed, copy: Copy, before?: OpenArchive): Promise<void> {
    if (before) await this.records.eraseCopy(before.stamp);
    await (await this.recordsOf(listed.info)).writeCopy(listed.stamp, copy);
    await this.keep(listed.info, listed.entries, listed.record, listed.stamp);
  }
}
