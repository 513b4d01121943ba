import { decode, encode } from 'cborg';
import * as z from 'zod/mini';
import { ColdframeError, damage } from '../../base/errors.js';
import { zstdCompress, zstdExpand } from '../../codecs/zstd/encoder.js';
import { clearPartOf, decryptFrame, encrypted, hasOutline } from '../../frames/cipher.js';
import { FrameKind, buildFrame, contentOf, type UnsealedFrame } from '../../frames/frame.js';
import { LIMITS } from '../../frames/limits.js';
import { PIN_BYTES } from '../../frames/pin.js';
import { byteString, count, parseStored } from '../../frames/schema.js';
import { ENCRYPTED, requireKnownFeatures } from '../header.js';
import { wrappedKeys, type WrappedKeys } from '../keys/encryption.js';
import { partRecord, setOutline, setRecord } from '../set/records.js';
import { entryRow, type EntryRow } from './entry-row.js';

const CATALOG_LEVEL = 5;
const FEW_COMMITS = 16;
const LATEST_SECONDS = 8e12;

const earlierCommit = z.tuple([
  count(LATEST_SECONDS), // time
  count(), // where its first catalog copy starts
  count(), // and its second
  count(LIMITS.frameBytes), // the length of its root
  z.optional(byteString(PIN_BYTES)), // that root's pin, if it is encrypted
]);

const pageRow = z.tuple([
  byteString(), // first path
  count(LIMITS.entries), // entries
  count(LIMITS.commits), // the commit that wrote it
  count(), // its offset from the end of that commit's root
  count(LIMITS.frameBytes), // length
  z.optional(byteString(PIN_BYTES)), // its pin, if it is encrypted
]);
export type PageRow = z.infer<typeof pageRow>;

/** Each reason once, whether data is missing for it, and its paths. */
const omissions = z.array(z.tuple([z.string(), z.boolean(), z.array(byteString())]));
export type OmissionRows = z.infer<typeof omissions>;

const required = z.looseObject({ requires: z.array(z.string()) });

/** The optional keys are those that format 1 lacks. */
const root = z.object({
  time: count(LATEST_SECONDS),
  requires: z.array(z.string()),
  /** The header's version and features, from which it can be rebuilt. */
  header: z.optional(z.tuple([count(2 ** 32 - 1), z.array(z.string())])),
  earlier: z.array(earlierCommit).check(z.maxLength(LIMITS.commits - 1)),
  /** How many entries each commit added or changed, this one last; null where that is not known. */
  changes: z.optional(z.array(z.nullable(count()))),
  /** The length of the file at each earlier commit. */
  ends: z.optional(z.array(count())),
  start: count(),
  firstFrame: count(LIMITS.frames),
  /** The lengths of this commit's data frames, before and after the first catalog copy. */
  early: z.array(count(LIMITS.frameBytes)),
  late: z.array(count(LIMITS.frameBytes)),
  /** For each journal, the index of the early frame that it goes before, and its length. */
  journals: z.optional(z.array(z.tuple([count(), count(LIMITS.frameBytes)]))),
  pages: z.array(pageRow),
  /** Files, folders, links, and the bytes in the files. */
  totals: z.tuple([count(), count(), count(), count()]),
  /** Format 1 keeps these in the root, and format 2 in pages of their own. */
  omitted: omissions,
  omittedPages: z.optional(z.array(pageRow)),
  /** How each source was scanned: its name, the globs left out, and whether links were followed. */
  sources: z.optional(z.array(z.tuple([byteString(), z.array(z.string()), z.boolean()]))),
  parity: z.number().check(z.gte(0), z.lte(100)),
  /** Where this commit's repair data starts to cover, and the least run of bytes that it mends. */
  cover: z.optional(z.tuple([count(), count(LIMITS.floorBytes)])),
  /** In format 1, whether it covers the earlier commits too. */
  coversAll: z.optional(z.boolean()),
  /** Only in the index of a set, and in a part of one. */
  set: z.optional(setRecord),
  part: z.optional(partRecord),
});
export type Root = z.infer<typeof root> & Partial<Shown>;

/** What an encrypted root, journal or job's record shows to all, besides its outline. */
export interface Shown {
  /** Those of the journals and data frames that it lists, in file order. */
  pins: Uint8Array;
  keys: WrappedKeys | undefined;
}

const withKeys = z.looseObject({ keys: z.optional(wrappedKeys) });

/** Compiled at first use, since a listing checks every entry against it. */
let page: z.ZodMiniType<EntryRow[]> | undefined;
let longRoot: z.ZodMiniType<Root> | undefined;

/** A frame of one CBOR value, compressed. */
export function packedFrame(kind: FrameKind, value: unknown): UnsealedFrame {
  return buildFrame(kind, [packed(value)]);
}

function packed(value: unknown): Uint8Array {
  const bytes = encode(value);
  if (bytes.length > LIMITS.catalogBytes) {
    throw new ColdframeError('failed', 'This is more than one archive can list. Split the job.');
  }
  return zstdCompress(bytes, CATALOG_LEVEL);
}

function unpacked<T>(schema: z.ZodMiniType<T>, bytes: Uint8Array): T {
  return parseStored('the catalog', schema, () => decode(zstdExpand(bytes, LIMITS.catalogBytes)));
}

function parsePacked<T>(schema: z.ZodMiniType<T>, frame: Uint8Array): T {
  return unpacked(schema, contentOf(frame));
}

/**
 * The same, or with a key, an encrypted one. Its outline is a value of the same form that holds only
 * the places of frames, so that an archive can be checked and mended without a key.
 */
export function outlinedFrame<Value extends object>(
  kind: FrameKind,
  { pins = new Uint8Array(), keys, ...rest }: Value & Partial<Shown>,
  outlineOf: (value: Value) => Value,
  key?: Uint8Array,
): UnsealedFrame {
  const frame = packedFrame(kind, rest);
  if (!key) return frame;
  const outline = packed({ ...outlineOf(rest as Value), ...(keys && { keys }) });
  return encrypted(frame, key, { pins, outline });
}

/** With a key, the frame must be encrypted. Without one, an encrypted frame gives its outline. */
export function parseOutlined<Value>(
  schema: z.ZodMiniType<Value>,
  frame: Uint8Array,
  key?: Uint8Array,
): [Value, Shown?] {
  if (!key && !hasOutline(frame)) return [parsePacked(schema, frame)];
  const { pins, outline } = clearPartOf(frame);
  const value = unpacked(schema, key ? contentOf(decryptFrame(frame, key)) : outline);
  return [value, { pins, keys: unpacked(withKeys, outline).keys }];
}

/** Each key is named here, so that a new one is hidden unless it is added. */
function rootOutline(whole: Root): Root {
  const { time, requires, header, ends, start, firstFrame, early, late, journals } = whole;
  const commit = whole.earlier.length + 1;
  return {
    ...{ time, requires, header, ends, start, firstFrame, early, late, journals },
    earlier: whole.earlier.map(([when, first, second, length]) => [when, first, second, length]),
    changes: Array(commit).fill(null),
    pages: [...whole.pages, ...(whole.omittedPages ?? [])]
      .filter(([, , writer]) => writer === commit)
      .map(([, , , offset, length]) => [new Uint8Array(), 0, commit, offset, length]),
    totals: [0, 0, 0, 0],
    omitted: [],
    parity: whole.parity,
    ...(whole.cover && { cover: whole.cover }),
    ...(whole.set && { set: setOutline(whole.set) }),
  };
}

export function rootFrame(value: Root, key?: Uint8Array): UnsealedFrame {
  return outlinedFrame(FrameKind.root, value, rootOutline, key);
}

export function pageFrame(rows: EntryRow[] | OmissionRows): UnsealedFrame {
  return packedFrame(FrameKind.page, rows);
}

/** Features come first, since a root that needs an unknown one may have any other form. */
export function parseRoot(frame: Uint8Array, key?: Uint8Array): Root {
  const [value, shown] = parseOutlined(required, frame, key);
  requireKnownFeatures(value.requires);
  // Each root lists all the commits before it, and a job may read every one.
  const isLong = Array.isArray(value.earlier) && value.earlier.length > FEW_COMMITS;
  const schema = isLong ? (longRoot ??= z.compile(root)) : root;
  const parsed = parseStored('the catalog', schema, () => value);
  if (!!shown?.keys !== !!parsed.header?.[1].includes(ENCRYPTED) || (shown && !shown.keys)) {
    throw damage('the catalog is not encrypted as it says');
  }
  return { ...parsed, ...shown };
}

export function parsePage(frame: Uint8Array): EntryRow[] {
  page ??= z.compile(z.array(entryRow));
  return parsePacked(page, frame);
}

export function parseOmissions(frame: Uint8Array): OmissionRows {
  return parsePacked(omissions, frame);
}
