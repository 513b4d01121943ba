import { createHash } from 'node:crypto';
import type { GenomeRecord } from '../contract/inspect.js';
import { PAGE_ROWS } from '../contract/paging.js';
import { type Archive, ColdframeError, type FileReport } from '../engine/index.js';
import { pause } from '../engine/inspect/pause.js';
import type { Archives, OpenArchive } from './archives.js';
import type { Handlers } from './call.js';
import type { Inspection, Inspections } from './inspections.js';
import { shownSlice } from './shown-slice.js';

const HASHED_BYTES = 4 * 1024 * 1024;

/** The file, or all the files of its series. */
function filesShownWith({ entries }: OpenArchive, entry: FileReport): FileReport[] {
  return entry.series === null ? [entry] : entries.filter(({ series }) => series === entry.series);
}

function recordsOf({ described: { view } }: Inspection): GenomeRecord[] {
  return view?.kind === 'genome' ? view.records : [];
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

type InspectRequest =
  'inspect' | 'locate' | 'prove' | 'traces' | 'slice' | 'records' | 'bases' | 'newShares' | 'bytes';

export function inspectHandlers(
  archives: Archives,
  inspections: Inspections,
): Handlers<InspectRequest> {
  return {
    async inspect(file) {
      const { described, source } = await inspections.begin(file);
      const { view } = described;
      return {
        ...described,
        view: view?.kind === 'genome' ? { kind: 'genome' } : view,
        source,
      };
    },

    async locate({ source, ...file }) {
      const { info, entries, record, stamp } = await archives.reread(file);
      const [top = ''] = file.path.split('/');
      const sources = [...new Map(record.sources).set(top, source)];
      await archives.keep(info, entries, { ...record, sources }, stamp);
    },

    async prove(file, call) {
      const { archive, entry, inspector, closing } = await inspections.get(file);
      const signal = AbortSignal.any([call.signal, closing.signal]);
      const comparison = await inspector.compare({
        signal,
        onProgress: (doneBytes, totalBytes) =>
          call.onProgress({
            stage: 'comparing',
            doneBytes,
            totalBytes,
            doneFiles: 0,
            totalFiles: 0,
          }),
      });
      // Where the original cannot vouch for the restored bytes, the stored hash must.
      if (comparison.missingFiles > 0 || comparison.differingBytes > 0) {
        for (const shown of filesShownWith(await archives.get(file), entry)) {
          await checkHash(archive, shown, signal);
        }
      }
      return comparison;
    },

    async traces({ start, end, columns, channels, ...file }, call) {
      const { inspector, closing } = await inspections.get(file);
      const signal = AbortSignal.any([call.signal, closing.signal]);
      return {
        start,
        end,
        traces: await inspector.traces({ start, end, columns, channels }, signal),
      };
    },

    async slice({ index, ...file }) {
      return shownSlice((await inspections.get(file)).inspector.slice(index), index);
    },

    async records({ offset, ...file }) {
      const records = recordsOf(await inspections.get(file));
      return { total: records.length, rows: records.slice(offset, offset + PAGE_ROWS) };
    },

    async bases({ record: number, offset, length, ...file }) {
      const inspection = await inspections.get(file);
      const record = recordsOf(inspection)[number];
      if (!record) throw new ColdframeError('usage', 'This file holds no such record.');
      const end = Math.min(offset + length, record.length);
      const start = Math.min(offset, end);
      return {
        ...inspection.inspector.bases({ record: number, start, end }),
        number,
        record,
        offset: start,
      };
    },

    async newShares({ record, offset, length, bins, ...file }) {
      const { inspector } = await inspections.get(file);
      return inspector.newShares({ record, start: offset, end: offset + length }, bins);
    },

    async bytes({ member, offset, length, ...file }) {
      return { ...(await inspections.get(file)).inspector.bytes(offset, length, member), offset };
    },
  };
}
