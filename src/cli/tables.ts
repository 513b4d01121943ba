import { grouped, ratio } from '../engine/base/wording.js';
import type {
  ArchiveVerdict,
  DeviceSpeed,
  FileReport,
  FoundPath,
  ModeTrial,
  PartInfo,
} from '../engine/index.js';

interface Column<Row> {
  heading: string;
  cell: (row: Row) => string;
  numeric?: boolean;
}

/** Of a table that comes in batches: how wide each column has been so far, by its heading. */
export type Widths = Map<string, number>;

/**
 * The last column is not padded, so it may hold names of any width. Empty columns are dropped. A later
 * batch repeats the headings only if it needs other columns.
 */
function* table<Row>(
  rows: Row[],
  allColumns: Column<Row>[],
  widths: Widths = new Map(),
): Generator<string> {
  const columns = allColumns
    .map((column) => ({
      ...column,
      width: rows.reduce(
        (widest, row) => Math.max(widest, column.cell(row).length),
        widths.get(column.heading) ?? 0,
      ),
    }))
    .filter(({ width }) => width > 0);
  const isAsBefore =
    widths.size > 0 &&
    columns.slice(0, -1).every(({ heading, width }) => width <= (widths.get(heading) ?? 0));
  for (const { heading, width } of columns) widths.set(heading, Math.max(width, heading.length));
  const line = (cellOf: (column: Column<Row>) => string): string =>
    columns
      .map((column, index) => {
        const width = Math.max(column.width, column.heading.length);
        if (column.numeric) return cellOf(column).padStart(width);
        return index === columns.length - 1 ? cellOf(column) : cellOf(column).padEnd(width);
      })
      .join('  ');
  if (rows.length > 0 && !isAsBefore) yield line(({ heading }) => heading);
  for (const row of rows) yield line(({ cell }) => cell(row));
}

function number<Row>(heading: string, cell: (row: Row) => string): Column<Row> {
  return { heading, cell, numeric: true };
}

function bytes(heading: string, field: keyof FileReport & `${string}Bytes`): Column<FileReport> {
  return number(heading, (file) => (file.type === 'file' ? grouped(file[field]) : ''));
}

function nameOf({
  path,
  type,
  linkTarget,
}: Pick<FileReport, 'path' | 'type' | 'linkTarget'>): string {
  return type === 'link' ? `${path} -> ${linkTarget}` : type === 'folder' ? `${path}/` : path;
}

const CHECKS = {
  identical: 'identical',
  'content-matched': 'content matched',
  damaged: 'DAMAGED',
  unchecked: '',
};

function partsOf({ parts: [first = '', ...rest] }: Pick<FileReport, 'parts'>): string {
  return rest.length > 0 ? `${first} +${rest.length}` : first;
}

export function fileTable(entries: FileReport[], widths?: Widths): Iterable<string> {
  return table(
    entries,
    [
      { heading: 'Mode', cell: (file) => file.mode ?? '' },
      bytes('Original', 'originalBytes'),
      bytes('Frame', 'frameBytes'),
      bytes('Model', 'modelBytes'),
      bytes('Payload', 'payloadBytes'),
      bytes('Other', 'otherBytes'),
      number('Ratio', (file) => ratio(file.originalBytes, file.frameBytes)),
      number('Encode ms', (file) => file.encodeMs?.toFixed(1) ?? ''),
      number('Recover ms', (file) => file.recoveryMs?.toFixed(1) ?? ''),
      { heading: 'Check', cell: (file) => CHECKS[file.check] },
      { heading: 'Layout', cell: (file) => file.layout ?? '' },
      { heading: 'Part', cell: partsOf },
      { heading: 'Path', cell: nameOf },
    ],
    widths,
  );
}

export function partTable(parts: PartInfo[]): Iterable<string> {
  return table(parts, [
    number('Commit', (part) => String(part.commit)),
    number('Files', (part) => grouped(part.files)),
    number('Bytes', (part) => grouped(part.bytes)),
    { heading: 'Here', cell: (part) => (part.present ? 'yes' : 'NO') },
    { heading: 'Digest', cell: (part) => part.digest.slice(0, DIGEST_DIGITS) },
    { heading: 'Part', cell: (part) => part.name },
  ]);
}

export function foundTable(matches: FoundPath[]): Iterable<string> {
  const commits = ({ firstCommit, lastCommit, current }: FoundPath): string =>
    `${firstCommit}${lastCommit > firstCommit ? `-${lastCommit}` : ''}${current ? '' : ' (earlier)'}`;
  return table(matches, [
    { heading: 'Archive', cell: (found) => found.archive },
    { heading: 'Commits', cell: commits },
    number('Bytes', (found) => (found.type === 'file' ? grouped(found.originalBytes) : '')),
    { heading: 'Modified', cell: (found) => found.modified.replace(/\.\d+Z$/, 'Z') },
    { heading: 'Part', cell: partsOf },
    { heading: 'Path', cell: nameOf },
  ]);
}

const RESULTS = {
  whole: 'whole',
  damaged: 'DAMAGED',
  different: 'NOT AS RECORDED',
  failed: 'NOT CHECKED',
};
const DIGEST_DIGITS = 12;

export function verdictTable(verdicts: ArchiveVerdict[], isPartial: boolean): Iterable<string> {
  const figure = (
    heading: string,
    of: (report: NonNullable<ArchiveVerdict['report']>) => number | undefined,
  ): Column<ArchiveVerdict> =>
    number(heading, ({ report }) => {
      const value = report ? of(report) : undefined;
      return value === undefined ? '' : grouped(value);
    });
  const mending = ({ report }: ArchiveVerdict): string => {
    const { mendable = null, repairable } = report?.protection ?? {};
    return mendable === null ? '' : mendable ? 'all' : repairable ? 'some' : 'not sure';
  };
  return table(verdicts, [
    {
      heading: 'Result',
      cell: ({ status }) => (isPartial && status === 'whole' ? 'selection whole' : RESULTS[status]),
    },
    figure('Files', ({ storedOnly, files }) => (storedOnly ? undefined : files)),
    figure('Original', ({ storedOnly, originalBytes }) => (storedOnly ? undefined : originalBytes)),
    figure('Parts', ({ set }) => set?.parts.length),
    figure('Packed', ({ archiveBytes }) => archiveBytes),
    figure('Damaged', ({ damagedFiles }) => damagedFiles.length || undefined),
    figure(
      'Never packed',
      ({ omitted }) => omitted.filter(({ missing }) => missing).length || undefined,
    ),
    { heading: 'Repair mends', cell: mending },
    { heading: 'Encrypted', cell: ({ report }) => (report?.encrypted ? 'yes' : '') },
    { heading: 'Digest', cell: ({ report }) => report?.digest.slice(0, DIGEST_DIGITS) ?? '' },
    { heading: 'Archive', cell: ({ archive }) => archive },
  ]);
}

export function trialTable(trials: ModeTrial[]): Iterable<string> {
  return table(trials, [
    { heading: 'Kind', cell: (trial) => trial.kind },
    { heading: 'Mode', cell: (trial) => trial.mode },
    number('Coded bytes', (trial) => grouped(trial.sampleBytes)),
    number('Of', (trial) =>
      trial.sampleBytes < trial.totalBytes ? grouped(trial.totalBytes) : '',
    ),
    number('Frame bytes', (trial) => grouped(trial.frameBytes)),
    number('Ratio', (trial) => ratio(trial.sampleBytes, trial.frameBytes)),
    number('Encode ms', (trial) => trial.encodeMs.toFixed(1)),
    number('Recover ms', (trial) => trial.recoveryMs.toFixed(1)),
  ]);
}

export function speedTable(speeds: DeviceSpeed[]): Iterable<string> {
  const rate = (perSecond: number | null): string =>
    perSecond === null ? '' : grouped(Math.round(perSecond / 1e6));
  return table(speeds, [
    { heading: 'Mode', cell: (speed) => speed.mode },
    number('Encode MB/s', (speed) => rate(speed.encodeBytesPerSecond)),
    number('Recover MB/s', (speed) => rate(speed.recoverBytesPerSecond)),
    { heading: 'Bytes', cell: (speed) => (speed.agrees ? 'agree' : 'FAILED') },
    { heading: 'Device', cell: (speed) => speed.device },
  ]);
}

export function factTable(facts: Record<string, string | number>): string[] {
  const width = Math.max(...Object.keys(facts).map((label) => label.length));
  return Object.entries(facts).map(([label, value]) => `${label.padEnd(width)}  ${value}`);
}
