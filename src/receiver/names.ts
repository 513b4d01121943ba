// The changed names of docs/platforms.md. Paths here are bytes, read as Latin-1.
import { isUtf8 } from 'node:buffer';
import type { Entry } from './entries.js';
import { endOf } from './selection.js';

export const SYSTEMS = ['linux', 'macos', 'windows'] as const;
export type System = (typeof SYSTEMS)[number];

const LONGEST_NAME = 255;
const DEVICES =
  /^(con|prn|aux|nul|conin\$|conout\$|(?:com|lpt)(?:\d|\xc2[\xb2\xb3\xb9]))( *(?:\..*)?)$/is;
/** A byte above ASCII, and as many after it as it calls for. */
const CHARACTER =
  /[\xc2-\xdf][\x80-\xbf]|[\xe0-\xef][\x80-\xbf]{2}|[\xf0-\xf4][\x80-\xbf]{3}|[\x80-\xff]/g;

export function systemFor(asked?: System): System {
  if (process.platform === 'win32') return 'windows';
  return asked ?? (process.platform === 'darwin' ? 'macos' : 'linux');
}

const bytesOf = (name: string): Buffer => Buffer.from(name, 'latin1');
const percents = (text: string): string =>
  bytesOf(text).toString('hex').toUpperCase().replace(/../g, '%$&');

function allowed(name: string, system: System): string {
  if (system === 'linux') return name;
  const text = name.replace(CHARACTER, (run) => (isUtf8(bytesOf(run)) ? run : percents(run)));
  if (system === 'macos') return text;
  return text.replace(/[^ -\xff]|["*:<>?\\|]|[. ]$/g, percents).replace(DEVICES, '$1_$2');
}

/** What a drive sees of an allowed name. */
function folded(name: string, system: System): string {
  const text = bytesOf(name).toString();
  if (system === 'macos') return text.normalize('NFD').toLowerCase().toUpperCase().normalize('NFD');
  const capitals = [...text].map((one) => [one.toUpperCase(), one] as const);
  return capitals.map(([capital, one]) => (capital.length === one.length ? capital : one)).join('');
}

function withNumber(name: string, number: number): string {
  const [, stem = '', extension] = /^(.+?)((?:\.[a-z\d]{1,8}){0,2})$/is.exec(name) ?? [];
  const end = ` (${number})${extension}`;
  let start = stem.slice(0, LONGEST_NAME - end.length);
  while (!isUtf8(bytesOf(start))) start = start.slice(0, -1);
  return start + end;
}

function split(path: string): [folder: string, name: string] {
  const at = path.lastIndexOf('/') + 1;
  return [path.slice(0, at), path.slice(at)];
}

export class Names {
  private readonly byPath: Map<string, Entry>;
  private readonly changed = new Map<string, string>();

  constructor(
    all: Entry[],
    private readonly system: System,
  ) {
    this.byPath = new Map(all.map((entry) => [entry.path, entry]));
    if (system === 'linux') return;
    const paths = new Set<string>();
    for (const entry of all)
      for (let { path } = entry; path !== ''; path = split(path)[0].slice(0, -1)) paths.add(path);

    const inUse = new Set<string>();
    const claim = (folder: string, name: string): boolean => {
      const key = folder + folded(name, system);
      return !inUse.has(key) && !!inUse.add(key);
    };
    const others = [...paths]
      .sort()
      .map(split)
      .filter(([folder, name]) => allowed(name, system) !== name || !claim(folder, name));
    for (const [folder, name] of others) {
      const wish = allowed(name, system);
      let given = wish;
      for (let number = 2; given.length > LONGEST_NAME || !claim(folder, given); number++)
        given = withNumber(wish, number);
      this.changed.set(folder + name, given);
    }
  }

  isRenamed(path: string): boolean {
    return this.changed.has(path);
  }

  pathOf(path: string): string {
    const [folder, name] = split(path);
    const above = folder && `${this.pathOf(folder.slice(0, -1))}/`;
    return above + (this.changed.get(path) ?? allowed(name, this.system));
  }

  linkedEntry({ path }: Entry): Entry | undefined {
    return this.byPath.get(endOf(path, this.byPath) ?? '');
  }

  /** A link's target in the new names, and its type for Windows if the archive tells that. */
  linkOf(link: Entry): { target: string; type?: 'dir' | 'file' } {
    const { path, linkTarget } = link;
    const names = linkTarget?.toString('latin1').split('/') ?? [];
    const [start, [first = '', second]] = [split(path)[0], names];
    const isDrive =
      /^[a-z]:$/i.test(first) && second !== undefined && !this.byPath.has(start + first);
    const target = names.map((name, index) => {
      if (['', '.', '..'].includes(name) || (isDrive && index === 0)) return name;
      const isOutside = isDrive || first === '';
      const folder = isOutside
        ? undefined
        : endOf(start + names.slice(0, index).join('/'), this.byPath);
      const given =
        folder === undefined ? undefined : this.changed.get((folder && `${folder}/`) + name);
      return given ?? allowed(name, this.system);
    });
    const end = this.linkedEntry(link);
    return { target: target.join('/'), type: end && (end.file ? 'file' : 'dir') };
  }
}
