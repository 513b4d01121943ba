import { Ban, Folder, GalleryVerticalEnd, Link } from '@lucide/vue';
import type { Component } from 'vue';
import type { Contents, RowDetail, RowType, TableRow } from '../../../contract/archive.js';
import { amounts, count, plural, sentence, shown } from '../../lib/format.js';
import { KINDS, type Tone } from '../../lib/words.js';

const ICONS: Partial<Record<RowType, Component>> = {
  folder: Folder,
  series: GalleryVerticalEnd,
  link: Link,
  omitted: Ban,
};

/** What "skipped" means of something that is in the archive all the same. */
const PARTLY_SKIPPED: Partial<Record<RowType, string>> = {
  file: 'Keep original',
  series: 'Keep originals',
  folder: 'Incomplete',
};

function lastName(path: string): string {
  return shown(path.slice(path.lastIndexOf('/') + 1));
}

export function iconOf({ type, kind }: TableRow): Component {
  return ICONS[type] ?? KINDS[kind ?? 'other'].icon;
}

export function titleOf({ type, path, format, contents }: TableRow): string {
  if (type !== 'series') return lastName(path);
  return `${format} series, ${plural(contents?.files ?? 0, 'slice')}`;
}

/** What stands beside the name of a folder or series. */
export function asideOf({ path, lastPath, contents, partial }: TableRow): string {
  if (lastPath !== null) return `${lastName(path)} … ${lastName(lastPath)}`;
  if (!contents) return '';
  const { files, omitted } = contents;
  return [
    files > 0 ? plural(files, partial ? 'matching file' : 'file') : '',
    omitted > 0 ? `${count(omitted)} left out` : '',
  ]
    .filter(Boolean)
    .join(', ');
}

export function contentsText({ files, links, folders, omitted }: Contents): string {
  return (
    amounts({ file: files, link: links, folder: folders, 'left-out name': omitted }) || 'nothing'
  );
}

export function kindOf({ type, kind }: TableRow): string {
  if (type === 'folder') return 'Folder';
  if (type === 'link') return 'Link';
  return kind ? KINDS[kind].one : '';
}

export function hasFigures({ type, contents }: TableRow): boolean {
  return type === 'file' || !!contents?.files;
}

/** Where the status's own label will not do. A tick would seem to vouch for a link's target. */
export function statusLabelOf({ type, status }: TableRow): string | undefined {
  if (type === 'link' && status !== 'changed') return 'Link only';
  return status === 'skipped' ? PARTLY_SKIPPED[type] : undefined;
}

/** Why a row is not simply what its original is. */
export function cautionOf({ row, omitted }: RowDetail): { tone: Tone; text: string } | null {
  if (omitted === null) {
    if (row.status !== 'changed' || row.contents) return null;
    return { tone: 'warn', text: 'Its original differed at the last comparison.' };
  }
  const reason = sentence(shown(omitted));
  if (row.status === 'earlier') {
    return { tone: 'muted', text: `An earlier commit lists this name as left out. ${reason}` };
  }
  const text = row.type === 'omitted' ? `The archive holds only this name. ${reason}` : reason;
  return { tone: row.status === 'excluded' ? 'muted' : 'warn', text };
}
