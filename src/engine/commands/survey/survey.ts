import { causeOf } from '../../base/errors.js';
import { byPath } from '../../base/path-text.js';
import { MIN_INFERRED_BYTES } from '../../formats/headerless/first-look.js';
import { recognise } from '../../formats/recognise.js';
import { SCAN_OPTIONS, type ScanOptions } from '../../options.js';
import { runJob } from '../../pipeline/job.js';
import { isContainer, type PlannedFile } from '../../pipeline/plan/planned-file.js';
import { Planner } from '../../pipeline/plan/planner.js';
import { scan } from '../../pipeline/scan/scan.js';
import { glanceInside } from '../../pipeline/unwrap/preview.js';
import type { Survey } from '../../reports.js';
import { NO_LAYOUT } from './reasons.js';

/** Why the job will not be able to read a file, if that shows already. */
export function unreadability({ input, format, reason }: PlannedFile): string | undefined {
  // Any other file was read to be recognised.
  if (format !== '' || (reason === undefined && input.size > 0)) return undefined;
  try {
    const reader = input.open();
    try {
      reader.readInto(new Uint8Array(1), 0);
    } finally {
      reader.close();
    }
    return undefined;
  } catch (error) {
    return `it cannot be read: ${causeOf(error)}`;
  }
}

/** Whether a file of no known format would be read as samples, if it were given a layout. */
function lacksLayout({ input, format }: PlannedFile): boolean {
  if (format !== '' || input.size < MIN_INFERRED_BYTES) return false;
  try {
    return recognise(input.probe(), { layout: 'uint8', isForViewer: true }).format !== '';
  } catch {
    return false;
  }
}

/** What packing these sources would take in, and what each file is. Nothing is coded. */
export function survey(sources: string[], options: ScanOptions = {}): Promise<Survey> {
  return runJob(SCAN_OPTIONS, options, async (job) => {
    const { files, others, omitted } = await scan(sources, job);
    const planner = new Planner(job);
    const entries: Survey['entries'] = [];
    job.begin(
      'scanning',
      files.reduce((sum, { size }) => sum + size, 0),
      files.length,
    );
    for (const file of files) {
      const plan = planner.planOne(file);
      await job.advance(file.size, 1);
      const fault = unreadability(plan);
      if (fault) {
        omitted.push({ path: file.attributes.path, reason: fault, missing: true });
        continue;
      }
      const content = plan.hasMembers ? glanceInside(plan, planner) : undefined;
      const { kind, format, summary, series, layout, reason } = content ?? plan;
      entries.push({
        path: file.attributes.path,
        source: file.location,
        bytes: file.size,
        gzip: content !== undefined && plan.format === 'gzip',
        container: isContainer(plan),
        kind,
        format,
        summary,
        series: series && !series.isArray ? series.number : null,
        layout: layout ?? null,
        reason:
          [reason, lacksLayout(content ?? plan) && NO_LAYOUT].filter(Boolean).join(' ') || null,
      });
    }
    const links = others.filter(({ type }) => type === 'link').length;
    return {
      files: entries.length,
      folders: others.length - links,
      links,
      originalBytes: entries.reduce((sum, { bytes }) => sum + bytes, 0),
      entries,
      omitted: omitted.sort(byPath),
    };
  });
}
