import { firstOf } from '../contract/paging.js';
import type { Finding, InferredLayout, KindPlan, PlanSummary } from '../contract/plan.js';
import { DATA_KINDS, type DataKind, type SurveyedFile } from '../engine/index.js';
import { layoutProblem, type Scanned } from './surveys.js';
import { omissionsOf } from './window-words.js';

function tally(files: SurveyedFile[]): { files: number; bytes: number } {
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
  return { kind, ...tally(files), findings: firstOf(largestFirst) };
}

function layoutsOf({ found, inferred }: Scanned, stated: Record<string, string>): InferredLayout[] {
  const layouts = new Map<string, InferredLayout>();
  for (const { path, summary, reason } of found.entries) {
    const layout = inferred.get(path);
    if (layout === undefined) continue;
    const group = layouts.get(layout) ?? {
      inferred: layout,
      summary,
      problem: stated[layout] === undefined ? null : (layoutProblem(stated[layout]) ?? reason),
      files: 0,
      example: path,
    };
    group.files++;
    layouts.set(layout, group);
  }
  return firstOf([...layouts.values()]).rows;
}

export function planSummaryOf(scanned: Scanned, stated: Record<string, string>): PlanSummary {
  const { entries, omitted, ...totals } = scanned.found;
  return {
    ...totals,
    kinds: DATA_KINDS.map((kind) =>
      kindPlanOf(
        kind,
        entries.filter((file) => file.kind === kind),
      ),
    ).filter(({ files }) => files > 0),
    layouts: layoutsOf(scanned, stated),
    gzip: tally(entries.filter((file) => file.gzip)),
    omitted: omissionsOf(omitted.filter(({ missing }) => missing)),
  };
}
