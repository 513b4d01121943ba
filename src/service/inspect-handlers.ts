import { createHash } from 'node:crypto';
import type { InspectReplies } from '../contract/inspect-requests.js';
import { PAGE_ROWS } from '../contract/paging.js';
import { ColdframeError, type Archive, type FileReport } from '../engine/index.js';
import { pause } from '../engine/inspect/pause.js';
import type { ComparisonOptions } from '../engine/inspect/views.js';
import type { Archives } from './archives.js';
import { reportsOf } from './open-commit.js';
import type { Call, Handlers } from './call.js';
import type { Inspection, Inspections } from './inspections.js';
import { listOf } from './name-lists.js';
import { recordInspection } from './original-results.js';
import { recordRows, rowAt, rowsMatching } from './record-rows.js';
import { shownReads } from './shown-reads.js';
import { shownSlice } from './shown-slice.js';

const HASHED_BYTES = 4 * 1024 * 1024;

/** A long read reports its progress, and ends when it is cancelled or its file is closed. */
function watched({ closing }: Inspection, call: Call): Required<ComparisonOptions> {
  return {
    signal: AbortSignal.any([call.signal, closing.signal]),
    onProgress: (doneBytes, totalBytes) =>
      call.onProgress({ stage: 'comparing', doneBytes, totalBytes, doneFiles: 0, totalFiles: 0 }),
  };
}

async function checkHash(archive: Archive, file: FileReport, signal: AbortSignal): Promise<void> {
  const content = archive.probe(file.path);
  const hash = createHash('sha256');
  for (let at = 0; at < content.size; at += HASHED_BYTES) {
    await pause(signal);
    hash.update(content.read(at, HASHED_BYTES));
  }
  if (hash.digest('hex') !== (file.gzip?.contentSha256 ?? file.sha256)) {
    throw new ColdframeError('damage', `${file.path} does not match its stored SHA-256.`);
  }
}

export function inspectHandlers(
  archives: Archives,
  inspections: Inspections,
): Handlers<keyof InspectReplies> {
  return {
    async inspect(file) {
      const { overview, source, viewer } = await inspections.begin(file);
      return { ...overview, source, stamp: viewer.stamp(), reading: file.reading };
    },

    async locate({ source, ...file }) {
      await inspections.locate(file, source);
    },

    async prove(file, call) {
      const inspection = await inspections.get(file);
      const options = watched(inspection, call);
      const { differingFiles, identicalFiles, ...found } = await inspection.viewer.prove(options);
      const proof = { ...found, changes: listOf(found.changes) };
      if (proof.missingFiles + proof.differingBytes + proof.differingSidecars === 0) {
        await inspections.confirm(file);
      } else {
        // Where the original cannot vouch for the restored bytes, the stored hash must.
        for (const entry of await reportsOf(await archives.get(file), inspection.overview.files)) {
          await checkHash(inspection.archive, entry, options.signal);
        }
      }
      if (inspection.location !== null && !inspections.isOnTrial(file)) {
        await recordInspection(archives, file, inspection.location, differingFiles, identicalFiles);
      }
      return proof;
    },

    originalStamp: async (file) => (await inspections.get(file)).viewer.stamp(),

    async traces({ start, end, columns, channels, ...file }, call) {
      const inspection = await inspections.get(file);
      const { signal } = watched(inspection, call);
      const traces = await inspection.viewer.traces({ start, end, columns, channels }, signal);
      return { start, end, traces };
    },

    async channelValues({ time, channels, ...file }) {
      return (await inspections.get(file)).viewer.valuesAt(time, channels);
    },

    async events(file, call) {
      const inspection = await inspections.get(file);
      return inspection.viewer.events(watched(inspection, call).signal);
    },

    async slice(request, call) {
      const inspection = await inspections.get(request);
      return shownSlice(
        await inspection.viewer.section(request, watched(inspection, call)),
        request,
      );
    },

    voxel: async ({ place, ...file }) => (await inspections.get(file)).viewer.voxel(place),

    async records({ search, offset, ...file }) {
      const rows = rowsMatching(recordRows((await inspections.get(file)).viewer.records()), search);
      return { total: rows.length, rows: rows.slice(offset, offset + PAGE_ROWS) };
    },

    async bases({ record: number, offset, length, ...file }) {
      const { viewer } = await inspections.get(file);
      const rows = recordRows(viewer.records());
      // The original may have lost a record that only it had.
      const record = rowAt(rows, Math.min(number, rows.length - 1));
      const end = Math.min(offset + length, record.length);
      const start = Math.min(offset, end);
      const { restored, original } = viewer.bases({ record: record.number, start, end });
      return { restored, original, record, offset: start };
    },

    async reads({ offset, step, count, from, length, ...file }) {
      const { viewer } = await inspections.get(file);
      return shownReads(viewer.reads({ offset, step, count }), from, length);
    },

    async findRegion({ text, record, ...file }) {
      return (await inspections.get(file)).viewer.region(text, record);
    },

    async findBases({ bases, from, ...file }, call) {
      const inspection = await inspections.get(file);
      return inspection.viewer.findBases(bases, from, watched(inspection, call).signal);
    },

    async newShares({ record, offset, length, bins, ...file }) {
      const { viewer } = await inspections.get(file);
      return viewer.newShares({ record, start: offset, end: offset + length }, bins);
    },

    async bytes({ member, offset, length, ...file }) {
      const { viewer } = await inspections.get(file);
      const { restored, original, originalProblem } = viewer.sizes(member);
      const total = Math.max(restored, original ?? 0);
      return { ...viewer.bytes(offset, length, member), member, offset, total, originalProblem };
    },

    byteOf: async ({ place, ...file }) => (await inspections.get(file)).viewer.byteOf(place),
  };
}
