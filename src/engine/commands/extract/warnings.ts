import { counted } from '../../base/wording.js';
import { pieceSentence } from '../../part-words.js';
import type { ExtractReport } from '../../reports.js';
import type { TargetFolder } from './target-folder.js';

type Findings = Pick<
  ExtractReport,
  'notRestored' | 'dangling' | 'renamed' | 'linksAsFiles' | 'pieces'
>;

const MOST_ATTRIBUTES = 8;

function notRestoredWarnings(notRestored: ExtractReport['notRestored']): string[] {
  const access =
    process.platform === 'win32'
      ? ' Access is as the target folder allows.'
      : ' Nobody has gained access by that.';
  const warnings = notRestored.slice(0, MOST_ATTRIBUTES).map(({ what, paths }) => {
    const outcome = ['group', 'access list'].includes(what) ? access : '';
    return `The ${what} could not be restored for ${counted(paths.length, 'path')}, such as ${paths[0]}.${outcome}`;
  });
  const more = notRestored.length - MOST_ATTRIBUTES;
  return more > 0 ? [...warnings, `Nor could ${counted(more, 'other attribute')}.`] : warnings;
}

export function warningsOf(
  { notRestored, dangling, renamed, linksAsFiles, pieces }: Findings,
  {
    keptTheirOwners: kept,
    unsetAttributes,
  }: Pick<TargetFolder, 'keptTheirOwners' | 'unsetAttributes'>,
  isUnconfirmed: boolean,
): string[] {
  const sentences: [applies: boolean, text: string][] = [
    [
      renamed.length > 0,
      `${counted(renamed.length, 'name')} had to be changed, such as ${renamed[0]?.path}. A file that refers to another by name may no longer find it.`,
    ],
    [
      linksAsFiles.length > 0,
      `No link can be made here. For ${counted(linksAsFiles.length, 'link')}, such as ${linksAsFiles[0]}, the file that it leads to takes its place.`,
    ],
    [
      kept.length > 0,
      `Owners, access lists and attributes were left as they are on ${counted(kept.length, 'folder')} that existed, such as ${kept.at(-1)}. A forced restore sets them.`,
    ],
    [unsetAttributes > 0, 'This drive did not take some permissions, times or hard links.'],
    [
      dangling.length > 0,
      `The target is missing for ${counted(dangling.length, 'link')}, such as ${dangling[0]}.`,
    ],
    [
      isUnconfirmed,
      'This drive could not confirm that the files are stored. Keep the archive for now.',
    ],
  ];
  return [
    ...pieces.map(pieceSentence),
    ...notRestoredWarnings(notRestored),
    ...sentences.filter(([applies]) => applies).map(([, text]) => text),
  ];
}
