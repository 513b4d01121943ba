import { CHECKS, type Column, type TableRow } from '../contract/archive.js';
import { type Page, PAGE_ROWS } from '../contract/paging.js';
import type { TableQuery } from '../contract/requests.js';
import { CODED_MODES, DATA_KINDS } from '../contract/vocabulary.js';
import type { FileReport } from '../engine/index.js';
import { rowOf, sumOf } from './rows.js';

const BLANK = -1;
const MODES_BY_NAME = CODED_MODES.toSorted();
const KINDS_BY_NAME = DATA_KINDS.toSorted();

/** A number for each column, since numbers sort much faster than text. */
const SORT_KEYS: Record<Exclude<Column, 'path'>, (file: FileReport) => number> = {
  kind: ({ kind }) => KINDS_BY_NAME.indexOf(kind),
  mode: ({ mode }) => (mode ? MODES_BY_NAME.indexOf(mode) : BLANK),
  originalBytes: (file) => file.originalBytes,
  frameBytes: (file) => file.frameBytes,
  ratio: (file) => (file.frameBytes > 0 ? file.originalBytes / file.frameBytes : BLANK),
  encodeMs: (file) => file.encodeMs ?? BLANK,
  recoveryMs: (file) => file.recoveryMs ?? BLANK,
  check: ({ check }) => CHECKS.indexOf(check),
};

type Members = [FileReport, ...FileReport[]];

interface Result {
  /** Files, and the sums that stand for series. */
  lines: FileReport[];
  membersOf: Map<FileReport, Members>;
  grouped: Set<number>;
}

/** Searching ignores case and how an accent is encoded. */
export function searchable(text: string): string {
  return text.normalize().toLowerCase();
}

/** Ties keep their order, which is by path. */
function sorted(files: FileReport[], { sort, descending }: TableQuery): FileReport[] {
  if (sort === 'path') return descending ? files.toReversed() : files;
  const keyOf = SORT_KEYS[sort];
  const keys = new Float64Array(files.map((file) => (descending ? -keyOf(file) : keyOf(file))));
  const order = files.map((_, index) => index);
  order.sort((a, b) => (keys[a] as number) - (keys[b] as number));
  return order.map((index) => files[index] as FileReport);
}

function groupBySeries(files: FileReport[]): Result {
  const series = new Map<number, Members>();
  for (const file of files) {
    if (file.series === null) continue;
    if (!series.get(file.series)?.push(file)) series.set(file.series, [file]);
  }
  const result: Result = { lines: [], membersOf: new Map(), grouped: new Set() };
  for (const file of files) {
    const members = file.series === null ? undefined : series.get(file.series);
    if (file.series === null || !members || members.length === 1) {
      result.lines.push(file);
    } else if (file === members[0]) {
      const sum = sumOf(members);
      result.lines.push(sum);
      result.membersOf.set(sum, members);
      result.grouped.add(file.series);
    }
  }
  return result;
}

/** An archive's files, filtered, grouped and sorted here so that the window holds only a page. */
export class Table {
  private searchPaths?: string[];
  private last?: { key: string; result: Result };

  /** The files come in order of path. */
  constructor(private readonly files: FileReport[]) {}

  page(query: TableQuery, offset: number): Page<TableRow> {
    const { lines, membersOf, grouped } = this.resultOf(query);
    const rows = lines.slice(offset, offset + PAGE_ROWS).map((line): TableRow => {
      const files = membersOf.get(line)?.length;
      const { series } = line;
      if (series === null || !grouped.has(series)) {
        return { ...rowOf(line), group: null, inGroup: false };
      }
      const group = files ? { series, files, expanded: query.expanded.includes(series) } : null;
      return { ...rowOf(line), group, inGroup: !group };
    });
    return { total: lines.length, rows };
  }

  /** A row as it is shown, and the files that it stands for. */
  row(query: TableQuery, index: number): { shown: FileReport; files: Members } {
    const { lines, membersOf } = this.resultOf(query);
    const shown = lines[index];
    if (!shown) throw new Error('That row is no longer in the table.');
    return { shown, files: membersOf.get(shown) ?? [shown] };
  }

  paths(query: TableQuery, rows: number[]): string[] {
    const files = rows.flatMap((index) => this.row(query, index).files);
    return [...new Set(files.map(({ path }) => path))];
  }

  private resultOf(query: TableQuery): Result {
    const key = JSON.stringify(query);
    if (this.last?.key !== key) this.last = { key, result: this.run(query) };
    return this.last.result;
  }

  private run(query: TableQuery): Result {
    const files = this.matching(query);
    if (!query.grouped) {
      return { lines: sorted(files, query), membersOf: new Map(), grouped: new Set() };
    }
    const result = groupBySeries(files);
    const expanded = new Set<number | null>(query.expanded);
    const lines: FileReport[] = [];
    for (const line of sorted(result.lines, query)) {
      lines.push(line);
      const members = expanded.has(line.series) && result.membersOf.get(line);
      if (members) for (const member of sorted(members, query)) lines.push(member);
    }
    return { ...result, lines };
  }

  private matching({ search, kind, check }: TableQuery): FileReport[] {
    const wanted = searchable(search.trim());
    if (wanted !== '') this.searchPaths ??= this.files.map(({ path }) => searchable(path));
    return this.files.filter(
      (file, index) =>
        (kind === null || file.kind === kind) &&
        (check === null || file.check === check) &&
        (wanted === '' || this.searchPaths?.[index]?.includes(wanted)),
    );
  }
}
