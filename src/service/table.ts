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

/** The files' indices in a query's order. They come in order of path, and ties stay so. */
function orderOf(files: FileReport[], { sort, descending }: TableQuery): number[] {
  const order = files.map((_, index) => index);
  if (sort === 'path') return descending ? order.reverse() : order;
  const keyOf = SORT_KEYS[sort];
  const keys = new Float64Array(files.length);
  files.forEach((file, index) => (keys[index] = descending ? -keyOf(file) : keyOf(file)));
  return order.sort((a, b) => (keys[a] as number) - (keys[b] as number));
}

function ungrouped(lines: FileReport[]): Result {
  return { lines, membersOf: new Map(), grouped: new Set() };
}

function groupBySeries(files: FileReport[]): Result {
  const series = new Map<number, Members>();
  for (const file of files) {
    if (file.series === null) continue;
    if (!series.get(file.series)?.push(file)) series.set(file.series, [file]);
  }
  if (series.size === 0) return ungrouped(files);
  const result = ungrouped([]);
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
  private sorting?: { key: string; order: number[] };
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
    const result = query.grouped ? groupBySeries(files) : ungrouped(files);
    if (result.grouped.size === 0) return result;
    // A sum takes a place of its own, except by path, where it stands at its first file's.
    const order = orderOf(
      result.lines,
      query.sort === 'path' ? { ...query, descending: false } : query,
    );
    const expanded = new Set<number | null>(query.expanded);
    const lines = order.flatMap((index) => {
      const line = result.lines[index] as FileReport;
      const members = expanded.has(line.series) && result.membersOf.get(line);
      return members ? [line, ...members] : line;
    });
    return { ...result, lines };
  }

  /** In the query's order, which is kept while the user types a search. */
  private matching(query: TableQuery): FileReport[] {
    const { search, kind, check, sort, descending } = query;
    const key = `${sort} ${descending}`;
    if (this.sorting?.key !== key) this.sorting = { key, order: orderOf(this.files, query) };
    const wanted = searchable(search.trim());
    if (wanted !== '') this.searchPaths ??= this.files.map(({ path }) => searchable(path));
    const passes = this.files.map(
      (file, index) =>
        (kind === null || file.kind === kind) &&
        (check === null || file.check === check) &&
        (wanted === '' || this.searchPaths?.[index]?.includes(wanted)),
    );
    return this.sorting.order
      .filter((index) => passes[index])
      .map((index) => this.files[index] as FileReport);
  }
}
