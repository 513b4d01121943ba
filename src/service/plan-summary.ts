import { firstOf } from '../contract/paging.js';
import type { FileTally, Finding, KindPlan, PlanSummary } from '../contract/plan.js';
import { DATA_KINDS, type DataKind, type Omission, type SurveyedFile } from '../engine/index.js';
import { excluder } from '../engine/pipeline/scan/scan.js';
import { pathListOf } from './name-lists.js';
import { layoutGroupsOf } from './planned-files.js';
import type { Scanned } from './surveys.js';
import { omissionsOf } from './window-words.js';
import { codecOf } from '../engine/codecs/registry.js';
import { MODES, MODE_INFO, type Mode } from '../engine/modes.js';

const SHOWN_LAYOUT_GROUPS = 6;

function tally(files: SurveyedFile[]): FileTally {
  return { files: files.length, bytes: files.reduce((sum, { bytes }) => sum + bytes, 0) };
}

function kindPlanOf(kind: DataKind, files: SurveyedFile[]): KindPlan {
  const findings = new Map<string, Finding>();
  const seenSeries = new Set<number | null>([null]);
  for (const { format, summary, bytes, series } of files) {
    const key = `${format}\n${summary}`;
    const finding = findings.get(key) ?? { format, summary, files: 0, series: 0, bytes: 0 };
    finding.files++;
    if (!seenSeries.has(series)) finding.series++;
    seenSeries.add(series);
    finding.bytes += bytes;
    findings.set(key, finding);
  }
  const largestFirst = [...findings.values()].sort((a, b) => b.bytes - a.bytes);
  const isSpecialist = (mode: Mode): number =>
    Number(mode === 'auto' || !!codecOf(mode)?.specialty);
  const modes = MODES.filter((mode) => MODE_INFO[mode].kinds.includes(kind))
    .sort((a, b) => isSpecialist(b) - isSpecialist(a))
    .map((mode) => ({ mode, description: MODE_INFO[mode].description }));
  return { kind, ...tally(files), modes, findings: firstOf(largestFirst) };
}

function matchesOf(globs: string[], omitted: Omission[]): PlanSummary['excluded'] {
  const paths = omitted.filter(({ missing }) => !missing).map(({ path }) => path);
  return [...new Set(globs)].map((glob) => ({
    glob,
    names: pathListOf(paths.filter(excluder([glob]))),
  }));
}

export function planSummaryOf(scanned: Scanned): PlanSummary {
  const { entries, omitted, ...totals } = scanned.found;
  return {
    ...totals,
    nested: scanned.nested,
    kinds: DATA_KINDS.map((kind) =>
      kindPlanOf(
        kind,
        entries.filter((file) => file.kind === kind),
      ),
    ).filter(({ files }) => files > 0),
    headerless: {
      files: scanned.layoutGroups.size,
      groups: [...layoutGroupsOf(scanned).values()].filter(
        ({ problem }, index) => index < SHOWN_LAYOUT_GROUPS || problem !== null,
      ),
    },
    excluded: matchesOf(scanned.options.exclude ?? [], omitted),
    gzip: tally(entries.filter(({ gzip, format }) => gzip || format === 'gzip')),
    containers: tally(entries.filter(({ container }) => container)),
    omitted: omissionsOf(omitted.filter(({ missing }) => missing)),
  };
}
