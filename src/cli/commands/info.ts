import { counted, grouped, ratio } from '../../engine/base/wording.js';
import { omissionLines } from '../../engine/export/omissions.js';
import { info, type OpenOptions } from '../../engine/index.js';
import { OPEN_OPTIONS } from '../../engine/options.js';
import { partsAmount, pieceSentence } from '../../engine/part-words.js';
import type { ArchiveInfo } from '../../engine/reports.js';
import type { CliCommand, Outcome } from '../command.js';
import { readOutcome } from '../outcomes.js';
import { factTable, partTable } from '../tables.js';

function setFacts({ set, partOf }: ArchiveInfo): Record<string, string> {
  if (partOf) return { 'Part of': `the set ${partOf.set}, as ${partOf.name}` };
  if (!set) return {};
  const absent = set.parts.filter(({ present }) => !present);
  const presence = absent.length > 0 ? `not here: ${partsAmount(absent)}` : 'all are here';
  return {
    Set: set.id,
    Parts: `${grouped(set.parts.length)}; ${presence}`,
    'Part size': `${grouped(set.partSize)} bytes`,
  };
}

function infoOutcome(facts: ArchiveInfo): Outcome {
  const lines = factTable({
    Archive: facts.archive,
    Format: `version ${facts.formatVersion}`,
    Encrypted: facts.encrypted ? 'yes' : 'no',
    Holds: `${counted(facts.files, 'file')}, ${counted(facts.folders, 'folder')}, ${counted(facts.links, 'link')}`,
    Original: `${grouped(facts.originalBytes)} bytes`,
    Packed: `${grouped(facts.archiveBytes)} bytes in ${counted(facts.frames, 'frame')}, ratio ${ratio(facts.originalBytes, facts.archiveBytes)}`,
    'Repair data': facts.parityPercent > 0 ? `${facts.parityPercent}%` : 'none',
    ...setFacts(facts),
    Digest: facts.digest,
    ...Object.fromEntries(facts.commits.map(({ number, time }) => [`Commit ${number}`, time])),
  });
  return {
    ...readOutcome(facts),
    summary: [
      ...lines,
      ...partTable(facts.set?.parts ?? []),
      ...(facts.partOf?.pieces.map(pieceSentence) ?? []),
      ...omissionLines(facts.omitted),
    ],
  };
}

export const infoCommand: CliCommand<[string], OpenOptions> = {
  usage: 'info <archive>',
  description: "show an archive's totals, commits and what it left out",
  flags: OPEN_OPTIONS,
  run: async ([archive], flags) => infoOutcome(await info(archive, flags)),
};
