import { stringify } from 'csv-stringify/sync';
import type { FileReport } from '../reports.js';
import { printable } from '../wording.js';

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

/** With a byte order mark, so that spreadsheets read names as UTF-8, and formulas escaped. */
export function csvReport(entries: FileReport[]): Buffer {
  return Buffer.from(
    stringify(entries, {
      bom: true,
      header: true,
      columns: [...COLUMNS],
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
