import { basename } from 'node:path';
import escapeHtml from 'escape-html';
import { counted, grouped, printable, ratio, sized } from '../base/wording.js';
import { bytesAtCommit } from '../files/commit-size.js';
import type { ArchiveInfo, FileReport } from '../reports.js';

const STYLE = `
body { font: 14px/1.45 system-ui, sans-serif; color: #1b2430; margin: 2rem; }
h1 { font-size: 1.5rem; } h2 { font-size: 1.1rem; margin-top: 2rem; }
table { border-collapse: collapse; font-variant-numeric: tabular-nums; }
th, td { text-align: left; vertical-align: top; padding: .25rem .6rem; border-bottom: 1px solid #d5dae1; }
.path { max-width: max(32rem, 35vw); overflow-wrap: break-word; } th.number { white-space: normal; }
.word { white-space: nowrap; } .number { text-align: right; white-space: nowrap; }
.hash { font: 11px ui-monospace, monospace; color: #55606e; white-space: nowrap; } .bad { color: #b3261e; font-weight: 600; }
@page { size: landscape; }
@media print { body { margin: 0; font-size: 8pt; } .hash { font-size: 6pt; } th, td { padding: .2rem .3rem; } }`;

const text = (value: string): string => escapeHtml(printable(value));
const milliseconds = (value: number | null): string => value?.toFixed(1) ?? '';

function hashesOf({ sha256, gzip }: FileReport): string[] {
  if (!gzip) return [sha256 ?? ''];
  return [`${gzip.gzipSha256} gzip`, `${gzip.contentSha256} content`];
}

const COLUMNS: [heading: string, style: string, cell: (file: FileReport) => string][] = [
  ['Format', '', (file) => file.format],
  ['Mode', 'word', (file) => file.mode ?? ''],
  ['Original bytes', 'number', (file) => grouped(file.originalBytes)],
  ['Frame bytes', 'number', (file) => grouped(file.frameBytes)],
  ['Ratio', 'number', (file) => ratio(file.originalBytes, file.frameBytes)],
  ['Encode ms', 'number', (file) => milliseconds(file.encodeMs)],
  ['Recovery ms', 'number', (file) => milliseconds(file.recoveryMs)],
  ['Check', 'word', (file) => file.check.replace('-', ' ')],
];

function verdict(info: ArchiveInfo, files: FileReport[]): string {
  const having = (check: FileReport['check']): number =>
    files.filter((file) => file.check === check).length;
  if (having('damaged') > 0 || info.damage.length > 0) {
    return `<strong class="bad">The archive is damaged. ${counted(having('damaged'), 'file')} cannot be restored.</strong>`;
  }
  if (having('unchecked') > 0)
    return `${counted(having('unchecked'), 'file')} had not been checked for this record.`;
  const byContent = having('content-matched');
  const exception =
    byContent > 0 ? `, ${grouped(byContent)} of them by uncompressed content only` : '';
  const missing = info.omitted.filter((omission) => omission.missing).length;
  if (missing === 0) return `Every file was restored and matched${exception}.`;
  return `<strong class="bad">Some data is not in this archive: keep the originals of ${counted(missing, 'path')}, listed below.</strong> Every file in it was restored and matched${exception}.`;
}

function list(heading: string, items: string[]): string {
  if (items.length === 0) return '';
  return `<h2>${heading}</h2><ul>${items.map((item) => `<li>${text(item)}</li>`).join('')}</ul>`;
}

function fileRow(file: FileReport, columns: typeof COLUMNS): string {
  const cells = columns.map(
    ([, style, cell]) => `<td${style && ` class="${style}"`}>${text(cell(file))}</td>`,
  );
  const hashes = hashesOf(file).map((hash) => `<div class="hash">${text(hash)}</div>`);
  const path = `<td class="path">${text(file.path)}${hashes.join('')}</td>`;
  return `<tr${file.check === 'damaged' ? ' class="bad"' : ''}>${path}${cells.join('')}</tr>`;
}

/** One page with no script and nothing to fetch. */
export function htmlReport(info: ArchiveInfo, entries: FileReport[]): Buffer {
  const files = entries.filter(({ type }) => type === 'file');
  const columns = COLUMNS.filter(([, , cell]) => files.some((file) => cell(file) !== ''));
  const name = text(basename(info.archive));
  const facts = {
    Commit: `${info.commit} of ${info.commits.length}, made ${info.commits[info.commit - 1]?.time ?? ''}`,
    'Commit digest': info.digest,
    'Archive bytes': grouped(info.archiveBytes),
    ...(info.set && { Parts: grouped(info.set.parts.length) }),
    'Repair data': info.parityPercent > 0 ? `${info.parityPercent}%` : 'none',
    'Record made': new Date().toISOString(),
  };
  const links = entries.filter(({ type }) => type === 'link');
  return Buffer.from(`<!doctype html>
<html lang="en"><head><meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<title>Coldframe record: ${name}</title><style>${STYLE}</style></head><body>
<h1>Coldframe record: ${name}</h1>
<p>${counted(info.files, 'file')}, ${sized(info.originalBytes)} → ${sized(bytesAtCommit(info))}. ${verdict(info, files)}</p>
<table>${Object.entries(facts)
    .map(([label, value]) => `<tr><th scope="row">${label}</th><td>${text(value)}</td></tr>`)
    .join('')}</table>
${list(
  'Damage',
  info.damage.map(({ what }) => what),
)}
${list('Parts that were not here', info.set?.parts.flatMap(({ name, present }) => (present ? [] : name)) ?? [])}${list(
    'Not in the archive',
    info.omitted.map(({ path, reason }) => `${path}: ${reason}`),
  )}
<h2>Files</h2>
<p>This record lists paths, which can identify a patient.</p>
<table><thead><tr><th scope="col">Path and SHA-256</th>${columns.map(([heading, style]) => `<th scope="col"${style === 'number' ? ' class="number"' : ''}>${heading}</th>`).join('')}</tr></thead>
<tbody>${files.map((file) => fileRow(file, columns)).join('\n')}</tbody></table>
${list(
  'Links',
  links.map(({ path, linkTarget }) => `${path} → ${linkTarget}`),
)}
</body></html>
`);
}
