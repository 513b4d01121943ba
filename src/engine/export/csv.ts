import { stringify } from 'csv-stringify/sync';
import { byPath, type PathText } from '../base/path-text.js';
import { printable } from '../base/wording.js';
import type { FileReport, Omission } from '../reports.js';
import { omissionLabel } from './omissions.js';

const COLUMNS = [
  'path',
  'type',
  'kind',
  'format',
  'mode',
  'originalBytes',
  'frameBytes',
  'modelBytes',
  'payloadBytes',
  'otherBytes',
  'encodeMs',
  'recoveryMs',
  'check',
  'modified',
  'sha256',
] as const satisfies (keyof FileReport)[];

interface Row {
  path: PathText;
  check: string;
  omission?: string;
}

/** A path whose data the archive lacks is never called a match, and has a row even with no entry. */
function rowsOf(entries: FileReport[], omitted: Omission[]): Row[] {
  if (omitted.length === 0) return entries;
  const rows = new Map<PathText, Row>(entries.map((entry) => [entry.path, entry]));
  const listed = new Set(rows.keys());
  for (const one of omitted) {
    const { path, missing, reason } = one;
    const row = rows.get(path) ?? { path, check: 'excluded' };
    const lack = listed.has(path) ? 'incomplete' : 'not-packed';
    const check = missing && row.check !== 'damaged' ? lack : row.check;
    rows.set(path, { ...row, check, omission: `${omissionLabel(one)}: ${reason}` });
  }
  return [...rows.values()].sort(byPath);
}

/** With a byte order mark, so that spreadsheets read names as UTF-8, and formulas escaped. */
export function csvReport(entries: FileReport[], omitted: Omission[]): Buffer {
  return Buffer.from(
    stringify(rowsOf(entries, omitted), {
      bom: true,
      header: true,
      columns: [...COLUMNS, 'omission'],
      escape_formulas: true,
      // Where the list separator is a semicolon, an unquoted name could start a cell of its own.
      quoted_string: true,
      record_delimiter: 'windows',
      cast: {
        string: printable,
        number: (value) => ({ value: String(Number(value.toFixed(3))), quoted_string: false }),
      },
    }),
  );
}
