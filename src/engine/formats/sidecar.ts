import type { Probe } from '../layout/byte-source.js';
import {
  MAX_TEXT_HEADER_BYTES,
  readBuffer,
  unlessUnreadable,
  utf16Reason,
  type Match,
} from './reading.js';

/** In a folder with more headers than this, a data file is only matched with those of its stem. */
const MAX_SEARCHED_HEADERS = 256;

interface Sidecar {
  /** The files that the header names. */
  dataFiles: string[];
  /** `name` is how the header spells the data file's name, if it names it. */
  match(data: Probe, name?: string): Match;
}

/** A format that keeps its header in a file beside the samples. */
export interface SidecarFormat {
  name: string;
  /** The header's extension, in lower case. */
  extension: string;
  /** A file of the header's stem with one of these is its data, though renamed or never named. */
  dataExtensions: string[];
  /** For an extension that other programs use too: whether a file that starts so is such a header. */
  isHeader?(head: Buffer): boolean;
  /** Returns nothing for a file that only shares the extension. */
  parse(bytes: Buffer, header: Probe): Sidecar | undefined;
}

interface HeaderFile {
  name: string;
  format: SidecarFormat;
}

interface FolderIndex {
  byStem: Map<string, HeaderFile[]>;
  /** Filled when a file first has no header of its own stem. */
  byDataFile?: Map<string, HeaderFile>;
}

export function splitName(name: string): { stem: string; extension: string } {
  const lower = name.toLowerCase();
  const dot = lower.lastIndexOf('.');
  if (dot < 0) return { stem: lower, extension: '' };
  return { stem: lower.slice(0, dot), extension: lower.slice(dot + 1) };
}

/** Headers travel between systems, so neither the case nor the folder that they give counts. */
function nameKey(name: string): string {
  return name
    .slice(Math.max(name.lastIndexOf('/'), name.lastIndexOf('\\')) + 1)
    .normalize()
    .toLowerCase();
}

/** A file that a header names, in whatever case it is spelled on disk. */
export function fileBeside(header: Probe, name: string): Probe | undefined {
  const key = nameKey(name);
  const found = header.siblings().find((sibling) => nameKey(sibling) === key);
  return found === undefined ? undefined : unlessUnreadable(() => header.sibling(found));
}

function load(data: Probe, { name, format }: HeaderFile): Sidecar | undefined {
  return unlessUnreadable(() => {
    const header = data.sibling(name);
    return header && format.parse(readBuffer(header, 0, MAX_TEXT_HEADER_BYTES), header);
  });
}

/** Finds the header that describes a data file. It lists a folder's headers once. */
export class SidecarFinder {
  readonly #formats: Map<string, SidecarFormat>;
  readonly #folders = new WeakMap<readonly string[], FolderIndex>();

  constructor(formats: SidecarFormat[]) {
    this.#formats = new Map(formats.map((format) => [format.extension, format]));
  }

  match(head: Buffer, probe: Probe): Match | undefined {
    const index = this.#indexOf(probe.siblings());
    if (index.byStem.size === 0) return undefined;
    const { stem, extension } = splitName(probe.name);
    const ownFormat = this.#formats.get(extension);
    if (ownFormat) {
      if (ownFormat.isHeader?.(head) === false) return undefined;
      const reason =
        head.length === 0 ? 'It is empty, so it describes no samples.' : utf16Reason(head);
      return { kind: 'other', format: `${ownFormat.name} header`, read: () => ({ reason }) };
    }

    const key = nameKey(probe.name);
    const matchWith = (header: HeaderFile | undefined): Match | undefined => {
      const sidecar = header && load(probe, header);
      const name = sidecar?.dataFiles.find((file) => nameKey(file) === key);
      const isData = name !== undefined || header?.format.dataExtensions.includes(extension);
      return isData && sidecar
        ? { ...sidecar.match(probe, name), headerFile: header?.name }
        : undefined;
    };
    for (const header of index.byStem.get(stem) ?? []) {
      const match = matchWith(header);
      if (match) return match;
    }
    index.byDataFile ??= this.#namedFiles(probe, [...index.byStem.values()].flat());
    return matchWith(index.byDataFile.get(key));
  }

  #indexOf(names: readonly string[]): FolderIndex {
    const known = this.#folders.get(names);
    if (known) return known;
    const byStem = new Map<string, HeaderFile[]>();
    for (const name of names) {
      const { stem, extension } = splitName(name);
      const format = this.#formats.get(extension);
      if (format) byStem.set(stem, [...(byStem.get(stem) ?? []), { name, format }]);
    }
    const index = { byStem };
    this.#folders.set(names, index);
    return index;
  }

  #namedFiles(probe: Probe, headers: HeaderFile[]): Map<string, HeaderFile> {
    if (headers.length > MAX_SEARCHED_HEADERS) return new Map();
    return new Map(
      headers.flatMap(
        (header) =>
          load(probe, header)?.dataFiles.map((file) => [nameKey(file), header] as const) ?? [],
      ),
    );
  }
}
