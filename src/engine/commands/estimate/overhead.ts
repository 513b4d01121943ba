// What an archive holds besides the frames of its files.
import { createHash } from 'node:crypto';
import type { Archive } from '../../archive/archive.js';
import type { Attributes, Entry } from '../../archive/catalog/entry.js';
import { toRow } from '../../archive/catalog/entry-row.js';
import { packedFrame } from '../../archive/catalog/format.js';
import { HEADER_BYTES } from '../../archive/header.js';
import { Cover, floorFor } from '../../archive/parity/cover.js';
import { firstWeakByte } from '../../archive/parity/protection.js';
import { sum } from '../../base/collections.js';
import { zstdCompress } from '../../codecs/zstd/encoder.js';
import { FrameKind } from '../../frames/frame.js';
import { LARGE_GROWTH } from '../../pipeline/commit/plan-cover.js';
import { bytesOf, type PlannedFile } from '../../pipeline/plan/planned-file.js';
import { ContentInput } from '../../pipeline/unwrap/content-input.js';
import type { Omission } from '../../reports.js';
import { spread } from './costs.js';

const CATALOG_COPIES = 2;
/** The journals list each entry once more, but for those of the last frames. */
const UNJOURNALED_BYTES = 2 * 1024 * 1024;
/** Stands in for the reason for a file's mode, which the catalog keeps. */
const USUAL_REASON = 'This mode was the smallest of those that were scored on a sample.';
const PAGE_ENTRIES = 64;
const TRIED_PAGES = 32;
/** The catalog's root before it lists anything, and the commit's record. */
const ROOT_BYTES = 200;
const PAGE_ROW_BYTES = 12;
const NAMES_LEVEL = 3;

function hashOf(text: string): string {
  return createHash('sha256').update(text).digest('hex');
}

/** An entry that takes about as much room as the file's real one will. */
function likelyEntry(plan: PlannedFile, index: number, share: number): Entry {
  const { input, kind, format, series, layout, regions } = plan;
  const { size, attributes } = input;
  const sha256 = hashOf(attributes.path);
  const header = regions[0]?.offset ?? 0;
  const scatter = parseInt(sha256.slice(0, 2), 16);
  const content: Entry['content'] = {
    ...{ size, sha256, kind, format, layout, mode: 'zstd' },
    series: series?.number ?? null,
    position: series?.position,
    modelBytes: 0,
    payloadBytes: Math.round(size * share) + scatter,
    otherBytes: 0,
    extents: [header, size - header].filter(Boolean).map((length) => [0, index * length, length]),
    coding: { reason: plan.reason ?? USUAL_REASON, scores: [], encodeMs: size * 1e-5 },
    wrapping:
      input instanceof ContentInput
        ? {
            wrapper: input.wrapper.name,
            kept: 'exact',
            wrappedBytes: input.file.size,
            wrappedSha256: sha256,
            contentBytes: size,
            contentSha256: hashOf(sha256),
            recipe: [[0, index * scatter, scatter]],
          }
        : undefined,
  };
  return { ...attributes, content };
}

function listingBytes<T>(items: T[], entryOf: (item: T, index: number) => Entry): number {
  const starts = Array.from(
    { length: Math.ceil(items.length / PAGE_ENTRIES) },
    (_, page) => page * PAGE_ENTRIES,
  );
  const pages = spread(starts, TRIED_PAGES).map((start) =>
    items.slice(start, start + PAGE_ENTRIES).map((item, index) => toRow(entryOf(item, index))),
  );
  const bytes = sum(
    pages,
    (rows) => packedFrame(FrameKind.page, rows).bytes.length + PAGE_ROW_BYTES,
  );
  return (bytes * items.length) / sum(pages, (rows) => rows.length) || 0;
}

export interface Listed {
  plans: PlannedFile[];
  /** Folders and links. */
  others: Attributes[];
  omitted: Omission[];
}

export function catalogBytes({ plans, others, omitted }: Listed, frameBytes: number): number {
  const share = frameBytes / bytesOf(plans) || 0;
  const names = Buffer.from(omitted.map(({ path }) => path).join('\n'));
  const entries = listingBytes([...others, ...plans], (item, index) =>
    'input' in item ? likelyEntry(item, index, share) : item,
  );
  const journaled = Math.max(0, 1 - UNJOURNALED_BYTES / frameBytes);
  const omissions = zstdCompress(names, NAMES_LEVEL).length;
  return CATALOG_COPIES * (ROOT_BYTES + entries + omissions) + journaled * entries;
}

/** By how much a commit of this many bytes makes the file grow, with its repair data. */
export function growthBytes(commitBytes: number, percent: number, before?: Archive): number {
  const earlier = before?.last.length ?? 0;
  const end = (earlier || HEADER_BYTES) + Math.ceil(commitBytes);
  if (percent === 0) return end - earlier;
  const floorBytes = floorFor(end, percent);
  const coversAll =
    !before || percent > before.last.commit.root.parity || end >= (1 + LARGE_GROWTH) * earlier;
  const from = coversAll ? HEADER_BYTES : firstWeakByte(before, floorBytes);
  return Cover.atPercent(from, end, percent, floorBytes).end - earlier;
}
