import { decode, encode } from 'cborg';
import * as z from 'zod/mini';
import { zstdCompress, zstdExpand } from '../codecs/zstd.js';
import { ColdframeError } from '../errors.js';
import { entryRow, type EntryRow } from './entry.js';
import { FrameKind, buildFrame, contentOf, type UnsealedFrame } from './frame.js';
import { LIMITS } from './limits.js';
import { byteString, count, parseStored } from './schema.js';

const CATALOG_LEVEL = 5;
const LATEST_SECONDS = 8e12;

const earlierCommit = z.tuple([
  count(LATEST_SECONDS), // time
  count(), // where its first catalog copy starts
  count(), // and its second
  count(LIMITS.frameBytes), // the length of its root
]);
export type EarlierCommit = z.infer<typeof earlierCommit>;

const pageRow = z.tuple([
  byteString(), // first path
  count(LIMITS.entries), // entries
  count(LIMITS.commits), // the commit that wrote it
  count(), // its offset from the end of that commit's root
  count(LIMITS.frameBytes), // length
]);
export type PageRow = z.infer<typeof pageRow>;

const root = z.object({
  time: count(LATEST_SECONDS),
  requires: z.array(z.string()),
  earlier: z.array(earlierCommit).check(z.maxLength(LIMITS.commits - 1)),
  start: count(),
  firstFrame: count(LIMITS.frames),
  /** The lengths of this commit's data frames, before and after the first catalog copy. */
  early: z.array(count(LIMITS.frameBytes)),
  late: z.array(count(LIMITS.frameBytes)),
  pages: z.array(pageRow),
  /** Files, folders, links, and the bytes in the files. */
  totals: z.tuple([count(), count(), count(), count()]),
  /** Each reason once, whether data is missing for it, and its paths. */
  omitted: z.array(z.tuple([z.string(), z.boolean(), z.array(byteString())])),
  /** How each source was scanned: its name, the globs left out, and whether links were followed. */
  sources: z.optional(z.array(z.tuple([byteString(), z.array(z.string()), z.boolean()]))),
  parity: z.number().check(z.gte(0), z.lte(100)),
  /** Whether this commit's repair data covers the earlier commits too. */
  coversAll: z.optional(z.boolean()),
});
export type Root = z.infer<typeof root>;

/** Compiled at first use, since a listing checks every entry against it. */
let page: z.ZodMiniType<EntryRow[]> | undefined;

function catalogFrame(kind: FrameKind, value: unknown): UnsealedFrame {
  const bytes = encode(value);
  if (bytes.length > LIMITS.catalogBytes) {
    throw new ColdframeError('failed', 'This is more than one archive can list. Split the job.');
  }
  return buildFrame(kind, [zstdCompress(bytes, CATALOG_LEVEL)]);
}

function parseCatalogFrame<T>(schema: z.ZodMiniType<T>, frame: Uint8Array): T {
  return parseStored('the catalog', schema, () =>
    decode(zstdExpand(contentOf(frame), LIMITS.catalogBytes)),
  );
}

export function rootFrame(value: Root): UnsealedFrame {
  return catalogFrame(FrameKind.root, value);
}

export function pageFrame(rows: EntryRow[]): UnsealedFrame {
  return catalogFrame(FrameKind.page, rows);
}

export function parseRoot(frame: Uint8Array): Root {
  return parseCatalogFrame(root, frame);
}

export function parsePage(frame: Uint8Array): EntryRow[] {
  page ??= z.compile(z.array(entryRow));
  return parseCatalogFrame(page, frame);
}
