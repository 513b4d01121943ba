import type { Entry, FileEntry } from '../archive/catalog/entry.js';
import { modeWithout } from '../store/owners/access-list.js';

/** Takes the next bytes of an output, and is done with them when it resolves. */
export type Write = (bytes: Uint8Array) => Promise<void> | void;

/** A file of another program's format that holds many, written from start to end. */
export interface Bundle {
  /** Without them, each name of a file gets its own copy. */
  readonly hasHardLinks: boolean;
  readonly warnings: string[];
  /** A member with no bytes to decode: a folder, a link, an empty file or a hard link. */
  add(entry: Entry): Promise<void>;
  begin(file: FileEntry): Promise<void>;
  write(bytes: Uint8Array): Promise<void>;
  /** Called once the file's SHA-256 has matched. Until then, no reader may take it for complete. */
  end(): Promise<void>;
  finish(): Promise<void>;
  /** Stops, so that a reader of what has gone out reports a failure. */
  abort(): Promise<void>;
}

const SET_USER_OR_GROUP = 0o6000;

/** As in a restore, no file runs with another's rights, and nobody gains where an access list is lost. */
export function permissionsOf({ type, permissions, ownership }: Entry): number {
  const mode = modeWithout(ownership?.accessList, permissions);
  return type === 'file' ? mode & ~SET_USER_OR_GROUP : mode;
}

export function memberName({ type, path }: Entry): string {
  return type === 'folder' ? `${path}/` : path;
}
