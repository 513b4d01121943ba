// Finds the samples to show of a file that may hold several arrays, or other files.
import { posix } from 'node:path';
import { LRUCache } from 'lru-cache';
import { Members, MAX_DEPTH, listMembers, type Opened } from '../formats/members/members.js';
import type { Member, NamedArray, SampleSource } from '../formats/reading.js';
import { readOrExplain, type RecogniseOptions } from '../formats/recognise.js';
import type { Recognition } from '../formats/recognition.js';
import type { ByteSource } from '../layout/byte-source.js';
import { BrokenWrapping } from '../wrappers/wrapper.js';
import { stackedSlices } from './member-series.js';
import { holdsReads } from './read-records.js';
import type { Shown } from './shown.js';
import type { FilePart } from './views.js';

const MAX_LISTED = 10_000;
/** Unless one is asked for, the largest members are tried until one has something to show. */
const TRIED_MEMBERS = 8;
const OPEN_SLICES = 8;
const GONE = 'It has no such part.';

/** The names that lead to a part, from the outermost container in. */
type PartPath = string[];

interface Listed {
  path: PartPath;
  name: string;
  bytes: number;
}

interface Found extends Shown {
  path: PartPath;
  listed: Listed[];
}

function inPlace(source: ByteSource): SampleSource {
  return { size: source.size, read: source.read, storedAt: (offset) => offset };
}

function foundOf({ probe, examined }: Opened, view: ReturnType<NamedArray['view']>): Found {
  const { facts, samples = inPlace(probe), ...rest } = { ...examined.recognition, ...view };
  return { ...rest, facts: facts?.(), samples, path: [], listed: [] };
}

function showArray(opened: Opened, arrays: NamedArray[], [wanted]: PartPath): Found {
  const chosen =
    wanted === undefined
      ? arrays.reduce<NamedArray | undefined>(
          (best, one) => (best && best.bytes >= one.bytes ? best : one),
          undefined,
        )
      : arrays.find(({ name }) => name === wanted);
  const absent = { reason: wanted === undefined ? opened.examined.recognition.reason : GONE };
  const view = chosen ? readOrExplain(() => chosen.view()) : absent;
  return {
    ...foundOf(opened, { regions: [], ...view }),
    isIndirect: true,
    path: chosen ? [chosen.name] : [],
    listed: arrays.map(({ name, bytes }) => ({ path: [name], name, bytes })),
  };
}

/** A stream that breaks off reads as a file that is cut short. */
function asFarAsItGoes(content: ByteSource): ByteSource {
  const read: ByteSource['read'] = (offset, length) => {
    try {
      return content.read(offset, length);
    } catch (error) {
      if (error instanceof BrokenWrapping) return new Uint8Array();
      throw error;
    }
  };
  return { size: content.size, read, contentAt: content.contentAt };
}

function showMember(members: Members, member: Member, wanted: PartPath, depth: number): Found {
  try {
    const opened = members.open(member, asFarAsItGoes(members.contentOf(member)));
    const found = show(opened, members.options, wanted, depth + 1);
    const { size, read, storedAt } = found.samples;
    // No byte of a stream stands for one of its content.
    const inContainer = (offset: number): number =>
      member.offset + (member.stream ? 0 : storedAt(offset));
    return { ...found, samples: { size, read, storedAt: inContainer }, sidecars: [] };
  } catch (error) {
    if (!(error instanceof BrokenWrapping)) throw error;
    const recognition: Recognition = { kind: 'other', format: '', summary: '', regions: [] };
    const reason = `Its compressed data is broken: ${error.message}.`;
    return foundOf({ probe: members.container, examined: { recognition } }, { reason });
  }
}

function hasView({ facts, format }: Shown): boolean {
  return facts !== undefined || format === 'FASTA' || holdsReads(format);
}

const bytesOf = ({ contentBytes, length }: Member): number => contentBytes ?? length;

function choose(
  members: Members,
  [name, ...rest]: PartPath,
  depth: number,
): [Member, Found] | undefined {
  const candidates =
    name === undefined
      ? members.list.toSorted((a, b) => bytesOf(b) - bytesOf(a)).slice(0, TRIED_MEMBERS)
      : members.list.filter((member) => member.name === name).slice(0, 1);
  let first: [Member, Found] | undefined;
  for (const member of candidates) {
    const found = showMember(members, member, rest, depth);
    if (hasView(found)) return [member, found];
    first ??= [member, found];
  }
  return first;
}

/** It keeps none of what reads its samples, which may hold as much as they do. */
function reopenable(open: () => Shown): Shown {
  const { samples, ...rest } = open();
  return {
    ...rest,
    samples: {
      size: samples.size,
      read: (offset, length) => open().samples.read(offset, length),
      storedAt: (offset) => open().samples.storedAt(offset),
    },
  };
}

function showMembers(
  opened: Opened,
  options: RecogniseOptions,
  wanted: PartPath,
  depth: number,
): Found {
  const { probe, examined } = opened;
  const members = new Members(opened, [...listMembers(examined, probe.size)], options);
  const [chosen, found = foundOf(opened, wanted.length > 0 ? { reason: GONE } : {})] =
    choose(members, wanted, depth) ?? [];
  const listed = members.list.flatMap((member): Listed[] => {
    const { name } = member;
    if (member !== chosen || found.listed.length < 2)
      return [{ path: [name], name, bytes: bytesOf(member) }];
    const prefix = member.match ? '' : `${name}/`;
    return found.listed.map((one) => ({
      ...one,
      path: [name, ...one.path],
      name: prefix + one.name,
    }));
  });
  if (!chosen) return { ...found, listed };

  const folder = posix.dirname(chosen.name);
  const open = new LRUCache<Member, Shown>({
    max: OPEN_SLICES,
    memoMethod: (member) => showMember(members, member, [], depth),
  });
  const neighbours = function* (): Generator<Shown> {
    for (const member of members.list) {
      if (member === chosen) yield found;
      else if (posix.dirname(member.name) === folder) yield reopenable(() => open.memo(member));
    }
  };
  const isSlice = !chosen.match && found.series && !found.series.isArray;
  const path = [chosen.name, ...(found.listed.length < 2 ? [] : found.path)];
  return {
    ...found,
    ...(isSlice && stackedSlices(found, neighbours())),
    isIndirect: true,
    path,
    listed,
  };
}

function show(opened: Opened, options: RecogniseOptions, wanted: PartPath, depth: number): Found {
  const { arrays, members, facts, unviewable } = opened.examined;
  if (members && depth < MAX_DEPTH) return showMembers(opened, options, wanted, depth);
  if (!arrays) return foundOf(opened, { facts, unviewable });
  const { list = [], reason } = readOrExplain(() => ({ list: arrays() }));
  return reason ? foundOf(opened, { reason }) : showArray(opened, list, wanted);
}

function pathOf(id: string): PartPath {
  return id === ''
    ? []
    : id
        .slice(1)
        .split('/')
        .map((name) => name.replaceAll('~1', '/').replaceAll('~0', '~'));
}

/** A JSON pointer. */
function idOf(path: PartPath): string {
  return path.map((name) => `/${name.replaceAll('~', '~0').replaceAll('/', '~1')}`).join('');
}

/** The part with this id or, by default, the largest that has a view; and the parts to choose among. */
export function showPart(
  opened: Opened,
  options: RecogniseOptions,
  id = '',
): Shown & { part: string; parts: FilePart[] } {
  const { path, listed, ...shown } = show(opened, options, pathOf(id), 0);
  const part = idOf(path);
  const all = new Map(listed.map((one) => [idOf(one.path), one]).reverse() as [string, Listed][]);
  const parts = Array.from(all, ([own, { name, bytes }]) => ({ id: own, name, bytes })).reverse();
  const largest = new Set(parts.toSorted((a, b) => b.bytes - a.bytes).slice(0, MAX_LISTED));
  return {
    ...shown,
    part,
    parts: parts.length > 1 ? parts.filter((one) => largest.has(one) || one.id === part) : [],
  };
}
