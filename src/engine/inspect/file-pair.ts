import { statSync } from 'node:fs';
import { dirname, join } from 'node:path';
import type { Archive } from '../archive/archive.js';
import { sourceForm } from '../archive/catalog/wrapping.js';
import { nameOf, onDisk, type PathText } from '../base/path-text.js';
import { examine } from '../formats/recognise.js';
import type { Probe } from '../layout/byte-source.js';
import { diskProbe, folderListings } from '../store/disk.js';
import { ContentSource, asContentOf } from '../wrappers/content-source.js';
import { startsAs, wrapperNamed, wrapperOfFormat } from '../wrappers/registry.js';
import { BrokenWrapping, type Wrapper } from '../wrappers/wrapper.js';
import { showPart } from './parts.js';

/** A file's bytes, and what they are by their own header. */
export interface Side extends ReturnType<typeof showPart> {
  source: Probe;
  /** The file's own. `format` is that of the part that is shown. */
  fileFormat: string;
  sidecars: string[];
}

/** What to show of a file: a part by its id, the likeliest by default, or nothing but its bytes. */
export type Showing = { part?: string } | 'bytes';

/** An original is read anew when one of its first few sidecars changes. A Zarr array has thousands. */
const WATCHED_SIDECARS = 8;

/** One deflate stream holds at most this many times its length. Only streams within streams hold more. */
const VIEWED_EXPANSION = 1032;

/** The original, or why there is none. */
export type Original =
  | { side: Side; problem: null; isBroken?: false }
  | { side: null; problem: string; isBroken?: boolean };

/** Changes whenever the file does. Empty if there is no such file. */
export function stampOf(path: PathText | null): string {
  try {
    const stats = path === null ? null : statSync(onDisk(path), { bigint: true });
    return stats?.isFile() ? [stats.ino, stats.size, stats.mtimeNs, stats.ctimeNs].join() : '';
  } catch {
    return '';
  }
}

/** A file that has been unzipped by hand, and named for that, is its own content. */
function contentOnDisk(wrapper: Wrapper, file: Probe): Probe {
  if (startsAs(wrapper, file)) return asContentOf(wrapper, file, new ContentSource(wrapper, file));
  if (wrapper.contentName(file.name) === file.name) return file;
  throw new BrokenWrapping(`it does not start as ${wrapper.name} does`);
}

/** A file in an archive and its original on disk. Neither is ever read in the other's place. */
export class FilePair {
  readonly restored: Side;
  readonly unzipped: boolean;
  /** As it was on disk. */
  readonly #fileBytes: number;
  readonly #layout: string | undefined;
  readonly #wrapper: Wrapper | undefined;
  #lastOriginal?: { stamp: string; original: Original };

  constructor(
    archive: Archive,
    readonly path: PathText,
    private readonly originalPath: PathText | null,
    /** The files of a series share these, so that their folder is listed once. */
    private readonly listings = folderListings(),
    private readonly showing: Showing = {},
  ) {
    const { content } = archive.file(path);
    const { layout, wrapping } = content;
    this.#fileBytes = sourceForm(content).size;
    this.#layout = layout;
    this.#wrapper = wrapping && wrapperNamed(wrapping.wrapper);
    this.unzipped = wrapping !== undefined;
    this.restored = this.#recognise(archive.probe(path), showing === 'bytes' ? '' : showing.part);
  }

  /** The original as it is now. */
  original(): Original {
    const path = this.originalPath;
    if (path === null) return { side: null, problem: 'The original’s place is not known.' };
    const sidecars = this.restored.sidecars
      .slice(0, WATCHED_SIDECARS)
      .map((name) => join(dirname(path), name));
    const stamp = [path, ...sidecars].map(stampOf).join(';');
    if (this.#lastOriginal?.stamp !== stamp) {
      if (this.#lastOriginal) this.listings.clear();
      this.#lastOriginal = { stamp, original: this.#open(path) };
    }
    return this.#lastOriginal.original;
  }

  #open(path: PathText): Original {
    const subject = `The original of ${nameOf(this.path)}`;
    try {
      const stats = statSync(onDisk(path), { throwIfNoEntry: false });
      if (!stats?.isFile()) return { side: null, problem: `${subject} is gone.` };
      const file = diskProbe(path, stats.size, this.listings);
      return {
        side: this.#recognise(
          this.#wrapper ? contentOnDisk(this.#wrapper, file) : file,
          this.restored.part,
        ),
        problem: null,
      };
    } catch (error) {
      if (error instanceof BrokenWrapping) {
        const problem = `${subject} is a broken ${this.#wrapper?.name} file: ${error.message}.`;
        return { side: null, problem, isBroken: true };
      }
      if (!(error instanceof Error && 'syscall' in error && 'code' in error)) throw error;
      return { side: null, problem: `${subject} cannot be read (${error.code}).` };
    }
  }

  #recognise(source: Probe, part?: string): Side {
    const options = { layout: this.#layout, isForViewer: true };
    const examined = examine(source, options);
    const { recognition, headerFile } = examined;
    // A wrapped file that was stored whole would have to be read to its end.
    const isShut =
      this.showing === 'bytes' || (!this.#wrapper && wrapperOfFormat(recognition.format));
    const mostExpansion = (VIEWED_EXPANSION * this.#fileBytes) / source.size;
    const shown = showPart(
      { probe: source, examined: isShut ? { recognition } : examined, mostExpansion },
      options,
      part,
    );
    const eventFile =
      shown.facts?.kind === 'recording' && !shown.isIndirect ? shown.facts.eventFile : undefined;
    const sidecars = [headerFile, eventFile, ...(shown.sidecars ?? [])].filter(
      (name) => name !== undefined,
    );
    return { ...shown, source, fileFormat: recognition.format, sidecars };
  }
}
