import { counted } from '../engine/base/wording.js';
import type { FileReport } from '../engine/index.js';

/** A note may name its own file, and there may be millions. */
const MOST_REMARKS = 10_000;

/** What is to be said of some files, each thing once. */
class Remarks {
  private readonly groups = new Map<string, { path: string; others: number }>();
  private untold = 0;

  constructor(private readonly label: string) {}

  add(path: string, text: string | null): void {
    if (!text) return;
    const group = this.groups.get(text);
    if (group) group.others++;
    else if (this.groups.size < MOST_REMARKS) this.groups.set(text, { path, others: 0 });
    else this.untold++;
  }

  get lines(): string[] {
    const { label, untold } = this;
    const lines = Array.from(this.groups, ([text, { path, others }]) => {
      const more = others > 0 ? ` and ${counted(others, 'other')}` : '';
      return `${label}: ${path}${more}: ${text}`;
    });
    return untold > 0
      ? [...lines, `${label}: more on ${counted(untold, 'file')}, in --json.`]
      : lines;
  }
}

/** What the summary of a `pack` or `add` needs of its entries. */
export class PackTally {
  files = 0;
  byContent = 0;
  readonly layouts = new Remarks('Layout');
  readonly notes = new Remarks('Note');
  readonly warnings: string[] = [];

  add(entries: FileReport[]): this {
    for (const { type, path, check, layout, note, warnings } of entries) {
      if (type !== 'file') continue;
      this.files++;
      this.byContent += Number(check === 'content-matched');
      this.layouts.add(path, layout);
      this.notes.add(path, note);
      for (const warning of warnings) this.warnings.push(`WARNING: ${path}: ${warning}`);
    }
    return this;
  }
}
