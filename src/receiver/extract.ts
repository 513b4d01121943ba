import { randomUUID } from 'node:crypto';
import * as fs from 'node:fs';
import { resolve, toNamespacedPath } from 'node:path';
import type { Contents } from './contents.js';
import type { Entry } from './entries.js';
import type { Names } from './names.js';
import { messageOf, must } from './refusal.js';
import type { Selection } from './selection.js';

/** Without set-user-ID and its like, which are not a stranger's archive's to give. */
const OWNER_PERMISSIONS = 0o700;
const ON_WINDOWS = process.platform === 'win32';
const ZEROS = Buffer.alloc(64 * 1024);

/** Leaves holes for long runs of zeros. */
function writeSparsely(descriptor: number, parts: Iterable<Buffer>): void {
  let size = 0;
  for (const part of parts) {
    for (let at = 0; at < part.length;) {
      const block = part.subarray(at, at + ZEROS.length);
      const isHole = block.equals(ZEROS.subarray(0, block.length));
      at += isHole ? block.length : fs.writeSync(descriptor, block, 0, block.length, size + at);
    }
    size += part.length;
  }
  fs.ftruncateSync(descriptor, size);
}

/** A drive that has no such call is no reason to fail. */
function flush(descriptor: number): void {
  try {
    fs.fsyncSync(descriptor);
  } catch (error) {
    if (!['EINVAL', 'ENOTSUP', 'ENOSYS'].includes(codeOf(error))) throw error;
  }
}

function codeOf(error: unknown): string {
  return (error as NodeJS.ErrnoException).code ?? '';
}

/** On Windows, a virus scanner may hold a new file for a moment. */
function rename(from: Buffer, to: Buffer, triesLeft = 30): void {
  try {
    fs.renameSync(from, to);
  } catch (error) {
    if (!ON_WINDOWS || triesLeft === 0 || !['EPERM', 'EBUSY'].includes(codeOf(error))) throw error;
    Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 100);
    rename(from, to, triesLeft - 1);
  }
}

/** A mode that gives nobody more than they had, once the access list and perhaps the group are gone. */
function plainMode({ permissions, accessList = [] }: Entry, hasGroup: boolean): number {
  const mask = (permissions >> 3) & 7;
  let [group, others] = [mask, permissions & 7];
  for (const { to, rights } of accessList) {
    if (to === 'user' || to === 'own-group') group &= rights;
    if (to === 'user' || to === 'group') others &= rights & mask;
  }
  // The old group's members are now others, and the new group's were in any group, or none.
  if (!hasGroup) group = others &= group;
  return (permissions & OWNER_PERMISSIONS) | (group << 3) | others;
}

/** The folder to restore into. Nothing in it is replaced, and no link in it is followed. */
class Target {
  readonly madeFolders = new Set<string>();
  /** How many paths had other owners, an access list or extended attributes. */
  lackingOwners = 0;

  constructor(
    private readonly root: string,
    private readonly names: Names,
  ) {
    if (!fs.existsSync(root)) fs.mkdirSync(root, { recursive: true });
  }

  locate(path: string): Buffer {
    const below = Buffer.from(this.names.pathOf(path), 'latin1');
    if (!ON_WINDOWS) return Buffer.concat([Buffer.from(`${this.root}/`), below]);
    // Only this form may be longer than 260 characters.
    return Buffer.from(toNamespacedPath(resolve(this.root, below.toString())));
  }

  /** False if this drive has no links, or this user may not make them. */
  makeLink(link: Entry): boolean {
    const place = this.freePlace(link.path);
    const { target, type } = this.names.linkOf(link);
    must(!ON_WINDOWS || !target.startsWith('//'), 'it is a link to another computer');
    try {
      fs.symlinkSync(Buffer.from(target, 'latin1'), place, type);
    } catch (error) {
      if (!['EPERM', 'ENOTSUP', 'ENOSYS', 'EISDIR'].includes(codeOf(error))) throw error;
    }
    return !!fs.lstatSync(place, { throwIfNoEntry: false });
  }

  /** Stores a folder's names, where it can be opened for that. */
  flushFolder(path: string): void {
    let descriptor: number | undefined;
    try {
      descriptor = fs.openSync(this.locate(path), ON_WINDOWS ? 'r+' : 'r');
      flush(descriptor);
    } catch (error) {
      if (descriptor !== undefined && !ON_WINDOWS) throw error;
    } finally {
      if (descriptor !== undefined) fs.closeSync(descriptor);
    }
  }

  /** They are private until they get their own permissions, and for good if those are lost. */
  makeFolders(names: string[]): void {
    for (let depth = 1; depth <= names.length; depth++) {
      const path = names.slice(0, depth).join('/');
      const place = this.locate(path);
      const stats = fs.lstatSync(place, { throwIfNoEntry: false });
      must(stats?.isDirectory() ?? true, 'a file or link is where its folder should be');
      if (stats) continue;
      fs.mkdirSync(place, { mode: 0o700 });
      this.madeFolders.add(path);
    }
  }

  /** Makes the folders above a new file or link. */
  freePlace(path: string): Buffer {
    this.makeFolders(path.split('/').slice(0, -1));
    const place = this.locate(path);
    must(!fs.lstatSync(place, { throwIfNoEntry: false }), 'it already exists');
    return place;
  }

  /** The file gets its name only once all of its parts have come without a fault. */
  writeFile(path: string, parts: Iterable<Buffer>): void {
    const place = this.freePlace(path);
    const temporary = this.locate(path.replace(/[^/]*$/, `${randomUUID()}.partial`));
    try {
      const descriptor = fs.openSync(temporary, 'wx', 0o600);
      try {
        writeSparsely(descriptor, parts);
        flush(descriptor);
      } finally {
        fs.closeSync(descriptor);
      }
      rename(temporary, place);
    } finally {
      fs.rmSync(temporary, { force: true });
    }
  }

  setAttributes(entry: Entry): void {
    const { path, microseconds, linkTarget, owner } = entry;
    const place = this.locate(path);
    const { uid, gid } = fs.lstatSync(place);
    const hasGroup = !owner || owner.group === gid;
    if (!hasGroup || (owner && owner.user !== uid) || entry.hasListsOrAttributes)
      this.lackingOwners++;
    // The half keeps the system from rounding one away. As text, since a negative number would mean now.
    const seconds = String((microseconds + (microseconds < 0 ? -0.5 : 0.5)) / 1e6);
    fs.lutimesSync(place, seconds, seconds);
    if (!linkTarget) fs.chmodSync(place, plainMode(entry, hasGroup));
  }
}

/** Restores all the entries that it can. It returns how many files that was, the links that lead nowhere, and what it had to change. */
export function extract(
  contents: Contents,
  { entries, around }: Selection,
  folder: string,
  names: Names,
  onFailure: (entry: Entry, why: string) => void,
): {
  files: number;
  dangling: Entry[];
  renamed: string[];
  linksAsFiles: Entry[];
  lackingOwners: number;
} {
  const target = new Target(folder, names);
  const succeeds = (entry: Entry, action: () => void): boolean => {
    try {
      action();
      return true;
    } catch (error) {
      onFailure(entry, messageOf(error));
      return false;
    }
  };
  /** The files that have taken the place of links. */
  const forLinks = new Map<Entry, Entry>();
  const link = (entry: Entry): void => {
    if (target.makeLink(entry)) return;
    const end = names.linkedEntry(entry);
    must(end?.file, 'it is a link, which this drive or this user cannot make');
    target.writeFile(entry.path, contents.restore(end.file));
    forLinks.set(entry, { ...end, path: entry.path });
  };
  const create = (entry: Entry): void => {
    const { path, file, linkTarget } = entry;
    if (file) target.writeFile(path, contents.restore(file));
    else if (linkTarget) link(entry);
    else target.makeFolders(path.split('/'));
  };
  // In the order of their frames, so that few are decoded twice.
  const lastFrame = ({ file }: Entry): number => file?.extents.at(-1)?.frame ?? -1;
  const created = new Set(
    entries
      .toSorted((a, b) => lastFrame(a) - lastFrame(b))
      .filter((entry) => succeeds(entry, () => create(entry))),
  );
  const folders = [...created].filter(({ file, linkTarget }) => !file && !linkTarget);
  for (const path of new Set(['', ...target.madeFolders, ...folders.map((one) => one.path)]))
    target.flushFolder(path);
  // A folder last, after what lies in it.
  for (const entry of entries.toReversed()) {
    const wasThere = around.has(entry) && !target.madeFolders.has(entry.path);
    if (created.has(entry) && !wasThere)
      succeeds(entry, () => target.setAttributes(forLinks.get(entry) ?? entry));
  }
  return {
    files: [...created].filter(({ file }) => file).length,
    renamed: [...new Set([...target.madeFolders, ...Array.from(created, ({ path }) => path)])]
      .filter((path) => names.isRenamed(path))
      .sort(),
    linksAsFiles: [...forLinks.keys()],
    lackingOwners: target.lackingOwners,
    dangling: [...created].filter(
      ({ path, linkTarget }) => linkTarget && !fs.existsSync(target.locate(path)),
    ),
  };
}
