// An entry as the catalog stores it.
import * as z from 'zod/mini';
import { damage, needsNewerReader } from '../../base/errors.js';
import { pathBytes, pathText } from '../../base/path-text.js';
import { NS_PER_SECOND } from '../../base/units.js';
import type { FrameExplanation } from '../../codecs/file-tally.js';
import { LIMITS } from '../../frames/limits.js';
import { byteString, count } from '../../frames/schema.js';
import { DATA_KINDS } from '../../layout/data-kinds.js';
import { CODED_MODES, type CodedMode } from '../../modes.js';
import { partName } from '../set/part-name.js';
import { BELONGINGS_SECTIONS, addBelongings, extendedIn, ownershipIn } from './belongings.js';
import { pathFault, type Coding, type Content, type Entry, type Explanation } from './entry.js';
import { extentBytes, extentList } from './extent.js';
import {
  WRAPPING_SECTIONS,
  expansionRow,
  fromExpansionRow,
  storedForm,
  toExpansionRow,
  toWrappingRow,
  wrappingIn,
} from './wrapping.js';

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
