import { pathBytes, type PathText } from '../../base/path-text.js';
import { LIMITS } from '../../frames/limits.js';
import type { DataKind } from '../../layout/data-kinds.js';
import type { CodedMode, Score } from '../../modes.js';
import type { EntryType } from '../../reports.js';
import type { Belongings } from '../../store/owners/ownership.js';
import type { Extent } from './extent.js';
import { rebuildsOf, type Expansion, type Wrapping } from './wrapping.js';

/** Why a mode won, and what its rivals scored. */
export interface Explanation {
  reason: string;
  scores: Score[];
}

/** What the job that packed a file knew of it. */
export interface Coding extends Explanation {
  /** Null where the archive must be reproducible. */
  encodeMs: number | null;
}

export interface Content {
  size: number;
  sha256: string;
  kind: DataKind;
  format: string;
  series: number | null;
  mode: CodedMode | null;
  /** Its share of frames. A duplicate has none. */
  modelBytes: number;
  payloadBytes: number;
  otherBytes: number;
  extents: Extent[];
  wrapping?: Wrapping;
  expansion?: Expansion;
  /** For a viewer: how headerless samples were read, as `--layout` takes it. */
  layout?: string;
  /** For a viewer: where this slice lies in its series. */
  position?: number;
  coding?: Coding;
}

/** What the file system says of a path. */
export interface Attributes extends Belongings {
  path: PathText;
  type: EntryType;
  permissions: number;
  /** The group that owns a source, even where owners are left out. It is not stored. */
  group?: number;
  modifiedNs: bigint;
  linkTarget?: PathText;
  /** The first path of the same inode. */
  hardLink?: PathText;
}

export interface Entry extends Attributes {
  content?: Content;
  /** In the index of a set: the names of the parts that hold it. */
  parts?: string[];
  /** In a part: a folder that is there only for what lies below it, and that another part is to speak for. */
  isRepeated?: boolean;
  /** Sections from a later release, which are kept when the entry is written again. */
  otherSections?: Record<string, unknown>;
}

export interface FileEntry extends Entry {
  content: Content;
}

export function isFile(entry: Entry): entry is FileEntry {
  return entry.content !== undefined;
}

/** An entry of an index or a part, as an archive that belongs to no set lists it. */
export function outsideSet(entry: Entry): Entry {
  return entry.parts || entry.isRepeated
    ? { ...entry, parts: undefined, isRepeated: undefined }
    : entry;
}

/** Every extent that restoring this content reads. */
export function allExtents(content: Content): Extent[] {
  const rebuilds = rebuildsOf(content);
  return rebuilds.length > 0
    ? content.extents.concat(...rebuilds.map(({ recipe }) => recipe))
    : content.extents;
}

/** The same content, with each of its lists of extents put through `move`. */
export function withExtents(content: Content, move: (extents: Extent[]) => Extent[]): Content {
  const { extents, wrapping, expansion } = content;
  return {
    ...content,
    extents: move(extents),
    wrapping: wrapping && { ...wrapping, recipe: move(wrapping.recipe) },
    expansion: expansion && {
      ...expansion,
      layers: expansion.layers.map((layer) => ({ ...layer, recipe: move(layer.recipe) })),
    },
  };
}

/** A name that is empty, `.` or `..`, or a NUL. */
const LEADS_OUTSIDE = /(?:^|\/)\.{0,2}(?:\/|$)|\0/;

/** Why an archive cannot hold this path, if it cannot. */
export function pathFault(path: PathText): string | undefined {
  // A shorter path is within both limits, and listings ask this of every entry.
  if (path.length >= LIMITS.pathDepth) {
    if (pathBytes(path).length > LIMITS.pathBytes)
      return `is longer than ${LIMITS.pathBytes} bytes`;
    if (path.split('/').length > LIMITS.pathDepth)
      return `lies more than ${LIMITS.pathDepth} folders deep`;
  }
  return LEADS_OUTSIDE.test(path) ? 'would lead outside the target folder' : undefined;
}
