import type { ScanOptions } from '../options.js';
import type { Survey } from '../reports.js';
import { previewGzip } from './gzip-preview.js';
import { runJob } from './job.js';
import { Planner } from './plan.js';
import { scan } from './scan.js';

/** What packing these sources would take in, and what each file is. Nothing is coded. */
export function survey(sources: string[], options: ScanOptions = {}): Promise<Survey> {
  return runJob(options, async (job) => {
    const { files, others, omitted } = await scan(sources, job);
    const planner = new Planner(job);
    const originalBytes = files.reduce((sum, { size }) => sum + size, 0);
    const entries: Survey['entries'] = [];
    job.begin('scanning', originalBytes, files.length);
    for (const file of files) {
      const plan = planner.planOne(file);
      const content = previewGzip(plan, planner);
      const { kind, format, summary, series, layout, reason } = content ?? plan;
      entries.push({
        path: file.attributes.path,
        source: file.location,
        bytes: file.size,
        gzip: content !== undefined,
        kind,
        format,
        summary,
        series: series?.number ?? null,
        layout: layout ?? null,
        reason: reason ?? null,
      });
      await job.advance(file.size, 1);
    }
    const links = others.filter(({ type }) => type === 'link').length;
    return {
      files: files.length,
      folders: others.length - links,
      links,
      originalBytes,
      entries,
      omitted,
    };
  });
}
