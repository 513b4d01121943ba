import { MAX_LINKS, MAX_PATH_LENGTH, type Links } from './links.js';
import { PREFIX_BYTES } from './object-header.js';
import type { Hdf5Object, Objects } from './objects.js';

/** Headers this close are read at once, since no array of any size lies between them. */
const MAX_GAP_BYTES = 4096;
const MAX_RUN_BYTES = 256 * 1024;

interface Group {
  /** Empty for the root. */
  path: string;
  address: number;
  links: Links;
}

/** An object, by the first link that was found to it. */
export interface Member {
  group: Group;
  name: string;
  address: number;
}

export function pathOf({ group, name }: Member): string {
  return `${group.path}/${name}`.slice(0, MAX_PATH_LENGTH);
}

/** Every object that has no members, once. It goes level by level, and through each in file order. */
export function* walk(objects: Objects): Generator<[Member, Hdf5Object]> {
  const { reader, root } = objects;
  const seen = new Set([root.address]);
  let next: Member[] = [];
  let linksLeft = MAX_LINKS;
  const enter = (group: Group): void => {
    if (linksLeft <= 0) return;
    linksLeft -= group.links.size;
    reader.spend(group.path.length);
    for (const [name, address] of group.links) {
      if (typeof address === 'string' || seen.has(address)) continue;
      seen.add(address);
      if (address < reader.source.size) next.push({ group, name, address });
      else reader.hasLost = true;
    }
  };

  enter({ path: '', address: root.address, links: root.links });
  while (next.length > 0) {
    const level = next.sort((one, other) => one.address - other.address);
    next = [];
    for (const { members, start, last } of runsOf(level)) {
      if (last > start) reader.hold(start, last - start + PREFIX_BYTES);
      for (const member of members) {
        const object = objects.at(member.address);
        if (!object) continue;
        const { links, address } = object;
        if (links.size > 0) enter({ path: pathOf(member), address, links });
        else yield [member, object];
      }
    }
  }
}

interface Run {
  members: Member[];
  /** The addresses of the first header and the last. */
  start: number;
  last: number;
}

function* runsOf(level: Member[]): Generator<Run> {
  let run: Run | undefined;
  for (const member of level) {
    const { address } = member;
    if (run && (address - run.last > MAX_GAP_BYTES || address - run.start > MAX_RUN_BYTES)) {
      yield run;
      run = undefined;
    }
    run ??= { members: [], start: address, last: address };
    run.members.push(member);
    run.last = address;
  }
  if (run) yield run;
}
