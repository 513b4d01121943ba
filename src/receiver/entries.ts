// The pages and entries of docs/format.md.
import { catalogValue, firstWhole, type Commit, type Page } from './commits.js';
import { MODES } from './data-frames.js';
import { Kind, type FrameFile } from './frames.js';
import { LIMITS } from './limits.js';
import { sum } from './readers.js';
import {
  asBytes,
  asCount,
  asList,
  asMap,
  asPartName,
  item,
  must,
  requireListed,
} from './refusal.js';

const TYPES = ['file', 'folder', 'link'];
const OTHER_SECTIONS = [
  'target',
  'hardLink',
  'layout',
  'position',
  'coding',
  'owner',
  'accessList',
  'defaultList',
  'attributes',
  'parts',
  'repeated',
];
const MAX_LAYERS = 8;
const DATA_KINDS = ['recording', 'volume', 'genome', 'other'];

export interface Extent {
  frame: number;
  offset: number;
  length: number;
}

export interface StoredFile {
  size: number;
  sha256: Buffer;
  extents: Extent[];
  /** Each rebuilds the content of the one before, and the first the file. The extents hold the last content. */
  layers: { contentBytes: number; recipe: Extent[] }[];
}

export interface Entry {
  /** One character for each byte. */
  path: string;
  permissions: number;
  microseconds: number;
  /** The numbers of its user and group, where the archive records them. */
  owner?: { user: number; group: number };
  accessList?: { to: string; rights: number }[];
  hasListsOrAttributes: boolean;
  /** In a part of a set: a folder that another part speaks for. */
  isRepeated?: boolean;
  /** A folder has neither. */
  file?: StoredFile;
  linkTarget?: Buffer;
}

/** A path that was never packed, or that changed after it was. */
export interface Omission {
  path: string;
  reason: string;
  /** False if the user asked to leave it out. */
  missing: boolean;
}

export const byPath = (a: Entry, b: Entry): number => (a.path < b.path ? -1 : 1);

export function lengthOf(extents: Extent[]): number {
  return sum(extents.map(({ length }) => length));
}

function readExtents(list: unknown): Extent[] {
  return asList(list).map((extent) => {
    const [frame, offset, length] = asList(extent);
    const most = LIMITS.stepBytes;
    return { frame: asCount(frame), offset: asCount(offset, most), length: asCount(length, most) };
  });
}

function readLayer(contentBytes: unknown, recipe: unknown): StoredFile['layers'][number] {
  return { contentBytes: asCount(contentBytes, LIMITS.fileBytes), recipe: readExtents(recipe) };
}

function readFile(
  content: unknown,
  { gzip, streams, ...others }: Record<string, unknown>,
): StoredFile {
  const [size, sha256, kind, , , mode, , , , extents] = asList(content);
  requireListed('kind', kind, DATA_KINDS);
  if (mode !== null) requireListed('mode', mode, MODES);
  const [contentSize, , recipe] = gzip === undefined ? [size, sha256, []] : asList(gzip);
  const outer = asList(recipe).length > 0 ? [readLayer(contentSize, recipe)] : [];
  const inner = streams === undefined ? [] : asList(asList(streams)[1], MAX_LAYERS);
  const file = {
    size: asCount(size, LIMITS.fileBytes),
    sha256: asBytes(sha256),
    extents: readExtents(extents),
    layers: [...outer, ...inner.map((layer) => readLayer(asList(layer)[0], asList(layer)[1]))],
  };
  const held = file.layers.at(-1)?.contentBytes ?? file.size;
  if (lengthOf(file.extents) !== held)
    for (const name of Object.keys(others)) requireListed('wrapper', name, OTHER_SECTIONS);
  must(lengthOf(file.extents) === held, "a file's extents do not add up to its size");
  return file;
}

export function readPath(bytes: Buffer): string {
  const path = bytes.toString('latin1');
  const names = path.split('/');
  const fits = bytes.length <= LIMITS.pathBytes && names.length <= LIMITS.pathNames;
  must(fits, "a path exceeds the format's limits");
  const plain = !path.includes('\0') && names.every((name) => !['', '.', '..'].includes(name));
  must(plain, 'a path would lead outside the target folder');
  return path;
}

export function readEntry(row: unknown): Entry {
  const [path, type, permissions, seconds, nanoseconds, content, sections] = asList(row);
  const { target, owner, accessList, defaultList, attributes, parts, repeated } = asMap(sections);
  asList(parts ?? []).forEach(asPartName);
  const typeByFields = content !== null ? 'file' : target !== undefined ? 'link' : 'folder';
  requireListed('type', type, TYPES);
  must(type === typeByFields && typeof seconds === 'number', 'an entry is malformed');
  must(type === 'link' || target === undefined, 'an entry is malformed');
  return {
    path: readPath(asBytes(path)),
    permissions: asCount(permissions),
    microseconds: seconds * 1e6 + Math.floor(asCount(nanoseconds) / 1000),
    owner:
      owner === undefined
        ? undefined
        : { user: asCount(asList(owner)[0]), group: asCount(asList(owner)[2]) },
    accessList:
      accessList === undefined
        ? undefined
        : asList(accessList).map((grant) => ({
            to: String(asList(grant)[0]),
            rights: asCount(asList(grant)[1]),
          })),
    hasListsOrAttributes: (accessList ?? defaultList ?? attributes) !== undefined,
    isRepeated: repeated === true,
    file: type === 'file' ? readFile(content, asMap(sections)) : undefined,
    linkTarget: type === 'link' ? asBytes(target) : undefined,
  };
}

export function pageRows(file: FrameFile, { copies }: Page): unknown[] {
  return asList(catalogValue(firstWhole(file, copies, (copy) => file.content(copy, Kind.page))));
}

/** One page's entries, checked to lie in order between its first path and the next page's. */
export function readPage(file: FrameFile, { pages }: Commit, index: number): Entry[] {
  const page = item(pages, index);
  const entries = pageRows(file, page).map(readEntry);
  const nextPage = pages[index + 1]?.firstPath;
  const rising = entries.every(({ path }, at) => {
    const next = entries[at + 1]?.path ?? nextPage;
    return next === undefined || path < next;
  });
  const asListed = entries.length === page.entries && entries[0]?.path === page.firstPath;
  must(rising && asListed, 'a page of the catalog is out of order');
  return entries;
}

export function readOmissions(rows: unknown[]): Omission[] {
  return rows.flatMap((row) => {
    const [reason, missing, paths] = asList(row);
    return asList(paths).map((path) => ({
      path: asBytes(path).toString('latin1'),
      reason: String(reason),
      missing: missing !== false,
    }));
  });
}
