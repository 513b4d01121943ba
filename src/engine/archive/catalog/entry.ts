import * as z from 'zod/mini';
import { damage, needsNewerReader } from '../../base/errors.js';
import { pathBytes, pathText, type PathText } from '../../base/path-text.js';
import { NS_PER_SECOND } from '../../base/units.js';
import type { FrameExplanation } from '../../codecs/file-tally.js';
import { LIMITS } from '../../frames/limits.js';
import { byteString, count } from '../../frames/schema.js';
import { DATA_KINDS, type DataKind } from '../../layout/data-kinds.js';
import { CODED_MODES, type CodedMode, type Score } from '../../modes.js';
import type { EntryType } from '../../reports.js';
import type { Belongings } from '../../store/owners/ownership.js';
import { partName } from '../set/part-name.js';
import { BELONGINGS_SECTIONS, addBelongings, extendedIn, ownershipIn } from './belongings.js';
import { extentBytes, extentList, type Extent } from './extent.js';
import {
  WRAPPING_SECTIONS,
  expansionRow,
  fromExpansionRow,
  rebuildsOf,
  storedForm,
  toExpansionRow,
  toWrappingRow,
  wrappingIn,
  type Expansion,
  type Wrapping,
} from './wrapping.js';

/** Why a mode won, and what its rivals scored. */
interface Explanation {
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

export const ENTRY_TYPES = ['file', 'folder', 'link'] as const;
/** The furthest from 1970 that a JavaScript date reaches. */
const MAX_SECONDS = 8.64e12 - 1;

const contentRow = z.tuple([
  count(LIMITS.fileBytes),
  byteString(32),
  z.enum(DATA_KINDS),
  z.string(),
  z.nullable(count()),
  z.nullable(z.enum(CODED_MODES)),
  count(),
  count(),
  count(),
  extentList,
]);

/** A reason, scores by mode, and the microseconds of encoding. */
export const codingRow = z.tuple([
  z.string(),
  z.array(z.tuple([z.enum(CODED_MODES), count()])),
  z.nullable(count()),
]);
type CodingRow = z.infer<typeof codingRow>;

export function toCodingRow({
  reason,
  scores,
  encodeMs = null,
}: FrameExplanation & { encodeMs?: number | null }): CodingRow {
  // More digits would be noise, and cost room in every entry.
  const microseconds = encodeMs && Math.round(Number((encodeMs * 1000).toPrecision(2)));
  return [reason, scores.map(({ mode, bytes }) => [mode as CodedMode, bytes]), microseconds];
}

let lastExplanation: Explanation = { reason: '', scores: [] };

/** The files of a frame have the same explanation, so they share one: there may be millions. */
function sharedExplanation([reason, scores]: CodingRow): Explanation {
  const last = lastExplanation;
  const isSame =
    reason === last.reason &&
    scores.length === last.scores.length &&
    last.scores.every(({ mode, bytes }, at) => mode === scores[at]?.[0] && bytes === scores[at][1]);
  if (!isSame)
    lastExplanation = { reason, scores: scores.map(([mode, bytes]) => ({ mode, bytes })) };
  return lastExplanation;
}

export function fromCodingRow(row: CodingRow): Coding {
  const { reason, scores } = sharedExplanation(row);
  return { reason, scores, encodeMs: row[2] && row[2] / 1000 };
}

/** All are optional. A reader passes over those that it does not know. */
const knownSections = {
  target: z.optional(byteString()),
  hardLink: z.optional(byteString()),
  layout: z.optional(z.string()),
  position: z.optional(z.number()),
  ...BELONGINGS_SECTIONS,
  ...WRAPPING_SECTIONS,
  streams: z.optional(expansionRow),
  coding: z.optional(codingRow),
  parts: z.optional(z.array(partName)),
  repeated: z.optional(z.boolean()),
};

export const entryRow = z.tuple([
  byteString(),
  z.enum(ENTRY_TYPES),
  count(0o7777),
  z.int().check(z.gte(-MAX_SECONDS), z.lte(MAX_SECONDS)),
  count(Number(NS_PER_SECOND) - 1),
  z.nullable(contentRow),
  z.looseObject(knownSections),
]);
export type EntryRow = z.infer<typeof entryRow>;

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

function toContentRow(content: Content): z.infer<typeof contentRow> {
  return [
    content.size,
    Buffer.from(content.sha256, 'hex'),
    content.kind,
    content.format,
    content.series,
    content.mode,
    content.modelBytes,
    content.payloadBytes,
    content.otherBytes,
    content.extents,
  ];
}

function fromContentRow(row: z.infer<typeof contentRow>, sections: EntryRow[6]): Content {
  const { layout, position, coding } = sections;
  const [size, hash, kind, format, series, mode, modelBytes, payloadBytes, otherBytes, extents] =
    row;
  const sha256 = Buffer.from(hash).toString('hex');
  const wrapping = wrappingIn(sections, { size, sha256 });
  const expansion = sections.streams && fromExpansionRow(sections.streams);
  if (extentBytes(extents) !== storedForm({ size, sha256, wrapping, expansion }).size) {
    const [unknown] = Object.keys(otherSectionsOf(sections) ?? {});
    if (unknown !== undefined) throw needsNewerReader(`the wrapper ${JSON.stringify(unknown)}`);
    throw damage("a file's parts do not add up to its size");
  }
  return {
    size,
    sha256,
    kind,
    format,
    series,
    mode,
    modelBytes,
    payloadBytes,
    otherBytes,
    extents,
    wrapping,
    expansion,
    layout,
    position,
    coding: coding && fromCodingRow(coding),
  };
}

export function toRow(entry: Entry): EntryRow {
  const nanoseconds = ((entry.modifiedNs % NS_PER_SECOND) + NS_PER_SECOND) % NS_PER_SECOND;
  const sections: EntryRow[6] = { ...entry.otherSections };
  if (entry.linkTarget !== undefined) sections.target = pathBytes(entry.linkTarget);
  if (entry.hardLink !== undefined) sections.hardLink = pathBytes(entry.hardLink);
  if (entry.parts) sections.parts = entry.parts;
  if (entry.isRepeated) sections.repeated = true;
  addBelongings(entry, sections);
  if (entry.content?.position !== undefined) sections.position = entry.content.position;
  if (entry.content?.layout !== undefined) sections.layout = entry.content.layout;
  const wrapping = entry.content?.wrapping;
  if (wrapping) sections[wrapping.wrapper] = toWrappingRow(wrapping);
  if (entry.content?.expansion) sections.streams = toExpansionRow(entry.content.expansion);
  if (entry.content?.coding) sections.coding = toCodingRow(entry.content.coding);
  return [
    pathBytes(entry.path),
    entry.type,
    entry.permissions,
    Number((entry.modifiedNs - nanoseconds) / NS_PER_SECOND),
    Number(nanoseconds),
    entry.content ? toContentRow(entry.content) : null,
    sections,
  ];
}

function otherSectionsOf(sections: EntryRow[6]): Entry['otherSections'] {
  let others: Entry['otherSections'];
  for (const key in sections) {
    if (!Object.hasOwn(knownSections, key)) others = { ...others, [key]: sections[key] };
  }
  return others;
}

export function fromRow(row: EntryRow): Entry {
  const [name, type, permissions, seconds, nanoseconds, content, sections] = row;
  const { target, hardLink } = sections;
  const path = pathText(
    name.length > LIMITS.pathBytes ? name.subarray(0, LIMITS.pathBytes + 1) : name,
  );
  const fault = pathFault(path);
  if (fault) throw damage(`a path in the catalog ${fault}`);
  if ((type === 'file') !== (content !== null) || (type === 'link') !== (target !== undefined)) {
    throw damage('an entry of the catalog contradicts its type');
  }
  return {
    path,
    type,
    permissions,
    modifiedNs: BigInt(seconds) * NS_PER_SECOND + BigInt(nanoseconds),
    linkTarget: target && pathText(target.subarray(0, LIMITS.pathBytes)),
    hardLink: hardLink && pathText(hardLink.subarray(0, LIMITS.pathBytes)),
    ownership: ownershipIn(sections),
    extended: extendedIn(sections),
    content: content ? fromContentRow(content, sections) : undefined,
    parts: sections.parts,
    isRepeated: sections.repeated,
    otherSections: otherSectionsOf(sections),
  };
}
