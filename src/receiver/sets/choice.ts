// "Which parts belong" in docs/format/sets.md.
import { times } from '../readers.js';
import type { PartRecord } from './records.js';

type OnDamage = (what: string) => void;

export function groupsOf<T>(items: T[], keyOf: (item: T) => unknown): [T, ...T[]][] {
  const groups = new Map<unknown, [T, ...T[]]>();
  for (const one of items) if (!groups.get(keyOf(one))?.push(one)) groups.set(keyOf(one), [one]);
  return [...groups.values()];
}

function undecided(...rivals: PartRecord[][]): Error {
  const names = rivals.map(([first]) => first?.name).join(' or ');
  return new Error(`nothing says whether ${names} is meant: move the other's parts away`);
}

/** Those of the set that most are of, less what has been rewritten since. */
function currentParts(records: PartRecord[]): PartRecord[] {
  const [own = [], rival] = groupsOf(records, ({ set }) => set).sort((a, b) => b.length - a.length);
  if (rival?.length === own.length) throw undecided(own, rival);
  const heirs = new Map<string, [job: string | undefined, PartRecord]>();
  for (const record of own) {
    for (const [at, old] of record.replaces.entries()) {
      const job = (record.replaces[at + 1] ?? record.name).split('-').at(-1);
      const [otherJob, other] = heirs.get(old) ?? [job, record];
      if (job !== otherJob) throw undecided([other], [record]);
      heirs.set(old, [job, record]);
    }
  }
  return own.filter(({ name }) => !heirs.has(name));
}

function isComplete(job: PartRecord[]): boolean {
  const places = new Set(job.map(({ share, place }) => `${share} ${place}`));
  const names = new Set(job.flatMap(({ name, replaces }) => [name, ...replaces]));
  const shares = times(job[0]?.shares ?? 0, (index) => index + 1);
  return (
    shares.every((share) => places.has(`${share} 1`)) &&
    job.every(
      ({ share, place, isLast, beside }) =>
        (isLast || places.has(`${share} ${place + 1}`)) &&
        (place === 1 || places.has(`${share} ${place - 1}`)) &&
        beside.every((name) => names.has(name)),
    )
  );
}

/** The parts of each commit, the first commit first. */
export function commitsAmong(records: PartRecord[], onDamage: OnDamage): PartRecord[][] {
  const jobs = groupsOf(currentParts(records), ({ commit, job }) => `${commit} ${job}`)
    .map((parts) => ({ ...parts[0], parts, isWhole: isComplete(parts) }))
    .sort((a, b) => b.commit - a.commit || Number(b.isWhole) - Number(a.isWhole));
  const [last, rival] = jobs;
  if (last && rival?.commit === last.commit && rival.isWhole === last.isWhole)
    throw undecided(last.parts, rival.parts);
  const commits: PartRecord[][] = [];
  for (let next = last; next;) {
    const { commit, follows, parts, isWhole } = next;
    commits.unshift(parts);
    const earlier = jobs.filter((one) => one.commit < commit);
    const followed = earlier.find(({ job }) => job === follows);
    const lost = !isWhole ? 'some parts of' : follows && !followed && 'the parts of a job before';
    if (lost)
      onDamage(`${lost} commit ${commit} are missing, so files may be absent or older versions`);
    // A job that is missing had a commit of its own.
    next = followed ?? earlier.find((one) => follows && one.commit < commit - 1);
  }
  const taken = new Set(commits.flat());
  for (const { name } of records.filter((record) => !taken.has(record)))
    onDamage(`${name} is foreign or outdated, and is passed over`);
  return commits;
}
