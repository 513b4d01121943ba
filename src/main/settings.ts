import { readFileSync } from 'node:fs';
import { Readable } from 'node:stream';
import { writeFile } from 'atomically';
import { z } from 'zod';
import type { RecentArchive } from '../contract/replies.js';

/** The names of recent archives can identify a patient. */
const OWNER_ONLY = 0o600;
const MAX_RECENT = 8;
/** Those that failed before they wrote anything are among them, though Start shows none of these. */
const MAX_STARTED = 50;

export const THEMES = ['system', 'light', 'dark'] as const;

const schema = z.object({
  theme: z.enum(THEMES).default('system'),
  bounds: z.object({ x: z.int(), y: z.int(), width: z.int(), height: z.int() }).optional(),
  maximized: z.boolean().default(false),
  recent: z
    .array(
      z.object({
        path: z.string(),
        files: z.number().optional(),
        originalBytes: z.number().optional(),
        archiveBytes: z.number(),
        parts: z.number().optional(),
        opened: z.string(),
      }),
    )
    .default([]),
  /** The working files of the jobs that were started, and have not succeeded. */
  started: z.array(z.string()).default([]),
});
type Values = z.infer<typeof schema>;

/** What the app remembers. It is a convenience, so a failure to read or write it stops nothing. */
export class Settings {
  values: Values;
  /** Resolves once every change so far is written. */
  saved = Promise.resolve();

  constructor(private readonly file: string) {
    try {
      this.values = schema.parse(JSON.parse(readFileSync(file, 'utf8')));
    } catch {
      this.values = schema.parse({});
    }
  }

  /** Writes in the background: a disk that a job keeps busy must not stall the window. */
  update(changes: Partial<Values>): void {
    this.values = { ...this.values, ...changes };
    this.saved = this.saved
      .then(() =>
        writeFile(this.file, Readable.from(JSON.stringify(this.values)), { mode: OWNER_ONLY }),
      )
      .catch((error) => console.error('The settings could not be saved.', error));
  }

  remember(archive: RecentArchive): void {
    this.update({ recent: [archive, ...this.recentBesides(archive.path)].slice(0, MAX_RECENT) });
  }

  forget(path: string): void {
    this.update({ recent: this.recentBesides(path), started: this.startedBesides(path) });
  }

  noteStarted(path: string): void {
    this.update({ started: [path, ...this.startedBesides(path)].slice(0, MAX_STARTED) });
  }

  noteFinished(path: string): void {
    this.update({ started: this.startedBesides(path) });
  }

  private startedBesides(path: string): string[] {
    return this.values.started.filter((other) => other !== path);
  }

  private recentBesides(path: string): RecentArchive[] {
    return this.values.recent.filter((archive) => archive.path !== path);
  }
}
