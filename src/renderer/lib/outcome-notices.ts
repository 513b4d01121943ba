import type {
  Addition,
  ArchiveSummary,
  Exported,
  FolderComparison,
  Mending,
  Reindexing,
  Removal,
  Restoration,
} from '../../contract/archive.js';
import type { Failure } from '../../contract/replies.js';
import { deviceSentences, type DeviceWork } from '../../contract/vocabulary.js';
import type { NamedList, Notice } from '../stores/shell.js';
import { ask } from './bridge.js';
import { amounts, bytes, count, nameOf, plural, sentence, shown } from './format.js';
import { absentNotice } from './part-words.js';

/** A failure to read a file, with what to do about it. */
export function explained({ kind, message }: Failure): string {
  const advice = kind === 'damage' ? ' Keep the original, and verify the archive.' : '';
  return sentence(message) + advice;
}

export function faultList(names: NamedList['names']): NamedList {
  return { label: `${names.total === 1 ? 'fault' : 'faults'} in the archive`, names };
}

export function revealAction(path: string): Notice['action'] {
  return { label: 'Show in folder', run: () => void ask('reveal', { path }) };
}

/** Adds who did the work, if a GPU was started. The verdict above the table is the result. */
export function withDevices(notice: Notice | null, devices: DeviceWork[]): Notice | null {
  const sentences = deviceSentences(devices);
  if (sentences.length === 0) return notice;
  const text = [notice?.text ?? '', ...sentences].join(' ');
  return { tone: 'muted', title: 'Verification has ended.', ...notice, text };
}

/** What a restore had to change to suit the drive. */
function adaptedLists({ renamed, linksAsFiles }: Restoration | FolderComparison): NamedList[] {
  return [
    { label: 'under another name', names: renamed },
    { label: 'with a file in place of the link', names: linksAsFiles },
  ];
}

export function comparisonNotice(comparison: FolderComparison, summary: ArchiveSummary): Notice {
  const { identical, contentMatched, filesOutside, compared, beside, excluded } = comparison;
  const differences = [
    { label: 'changed', names: comparison.changed },
    { label: 'missing from the folder', names: comparison.missing },
    { label: 'new in the folder', names: comparison.added },
    { label: 'unreadable', names: comparison.unreadable },
  ];
  const lists = [
    ...differences,
    ...adaptedLists(comparison),
    { label: 'in the folder, and left out on purpose', names: excluded },
    { label: 'beside it, and not compared', names: beside },
  ];
  const byContent = contentMatched > 0 ? `, and ${plural(contentMatched, 'gzip')} by content` : '';
  const text = [
    `${plural(identical, 'file')} matched the stored SHA-256${byContent}.`,
    filesOutside > 0
      ? `Not compared: ${plural(filesOutside, 'file')} elsewhere in the archive.`
      : '',
  ].join(' ');
  const notice = (tone: Notice['tone'], title: string): Notice => ({ tone, title, text, lists });

  if (differences.some(({ names }) => names.total > 0)) {
    return notice('warn', 'The folder differs from the archive.');
  }
  if (summary.damaged) {
    return notice('warn', 'Keep the folder: nothing in it differs, but the archive is damaged.');
  }
  if (comparison.holdsArchive) {
    return notice('warn', 'Nothing differs, but the archive itself lies inside the folder.');
  }
  if (comparison.holdsKey) {
    return notice('warn', 'Nothing differs, but the archive’s key file lies inside the folder.');
  }
  if (filesOutside > 0) {
    const share = `${count(summary.files - filesOutside)} of the archive’s ${plural(summary.files, 'file')}`;
    return notice('muted', `Compared ${share}, and found no difference.`);
  }
  return beside.total > 0
    ? notice('muted', `Compared only ${compared.map(nameOf).join(', ')}, and found no difference.`)
    : notice('good', 'The folder matches the archive.');
}

/** The picked folder is the root of the restored paths, or lies in it. */
export function restorationNotice(restoration: Restoration, picked: string): Notice {
  const { root, files, alreadyThere, replaced, leftAlone, failed, neverPacked, damage, warnings } =
    restoration;
  const restored = `${plural(files, 'file')} restored and matched.`;
  const text = [
    `${bytes(restoration.bytes)}, in ${shown(root)}.`,
    alreadyThere > 0 ? `Already there and identical: ${count(alreadyThere)}.` : '',
    ...deviceSentences(restoration.devices),
    ...warnings.map(shown),
  ].join(' ');
  const lists = [
    { label: 'not restored', names: failed },
    faultList(damage),
    { label: 'left alone', names: leftAlone },
    { label: 'replaced', names: replaced },
    ...adaptedLists(restoration),
    { label: 'never packed', names: neverPacked },
  ];
  const action = revealAction(picked);
  const recall = restoration.absent && absentNotice(restoration.absent, `${restored} ${text}`);
  if (recall && failed.total + damage.total === 0)
    return { ...recall, lists: [...(recall.lists ?? []), ...lists] };
  if (failed.total + damage.total === 0) {
    const isPartial = leftAlone.total + neverPacked.total + warnings.length > 0;
    return { tone: isPartial ? 'warn' : 'good', title: restored, text, lists, action };
  }
  const title =
    failed.total > 0
      ? `${plural(failed.total, 'file')} could not be restored.`
      : 'The archive is damaged, and files may be missing.';
  const all = [...lists, ...(recall?.lists ?? [])];
  return { tone: 'bad', title, text: `${restored} ${text}`, lists: all, action };
}

export function exportNotice(exported: Exported, output: string): Notice {
  const { dangling, neverPacked, warnings } = exported;
  return {
    tone: dangling.total + neverPacked.total + warnings.length > 0 ? 'warn' : 'good',
    title: `${plural(exported.files, 'file')} exported.`,
    text: shown([`${bytes(exported.outputBytes)}, in ${output}.`, ...warnings].join(' ')),
    lists: [
      { label: 'linked to something that is not in the export', names: dangling },
      { label: 'never packed', names: neverPacked },
    ],
    action: revealAction(output),
  };
}

export function mendingNotice(mending: Mending, source: string): Notice {
  const { whole, mendedBytes, shifts, droppedBytes, warnings } = mending;
  const text = [
    mendedBytes > 0 ? `${bytes(mendedBytes)} mended.` : '',
    shifts > 0
      ? `Bytes had been lost or gained in ${plural(shifts, 'place')}, and what followed was moved back.`
      : '',
    ...warnings.map(shown),
    `${nameOf(source)} was left as it was.`,
  ].join(' ');
  if (!whole) return { tone: 'warn', title: 'Repaired in part only.', text };
  return droppedBytes > 0
    ? { tone: 'warn', title: 'The new archive is whole, but may lack a later commit.', text }
    : { tone: 'good', title: 'The new archive is whole.', text };
}

export function reindexingNotice({ lacking, passedOver, renamed, warnings }: Reindexing): Notice {
  return {
    tone: lacking.total + passedOver.total + warnings.length > 0 ? 'warn' : 'muted',
    title: `The index is rebuilt${lacking.total > 0 ? ', but the set is not complete' : ''}.`,
    text: shown(['No data was checked.', ...warnings].join(' ')),
    lists: [
      { label: 'lacking', names: lacking },
      { label: 'not listed', names: passedOver },
      { label: 'given their own names again', names: renamed },
    ],
  };
}

export function erasedNames({ files, folders, omitted }: Removal): string {
  return amounts({ file: files.total, folder: folders.total, 'left-out name': omitted.total });
}

export function changeNotice(title: string, warnings: string[]): Notice {
  return { tone: warnings.length > 0 ? 'warn' : 'good', title, text: shown(warnings.join(' ')) };
}

export function additionNotice({ added, unchanged, notTaken }: Addition): Notice {
  return {
    tone: notTaken.total > 0 ? 'warn' : 'good',
    title: `${plural(added, 'file')} added.`,
    lists: notTaken.total > 0 ? [{ label: 'not taken', names: notTaken }] : undefined,
    text: unchanged > 0 ? `Already in the archive and unchanged: ${count(unchanged)}.` : undefined,
  };
}
