import { statSync } from 'node:fs';
import { join } from 'node:path';
import { z } from 'zod';
import type { PickedPath, Role } from '../contract/fields.js';
import { INDEX_NAME, hasIndex } from './set-folders.js';

/** In the form of the engine's `stampOfArchive`, which main does not load. */
function stampAt(path: string): string {
  try {
    const stats = statSync(hasIndex(path) ? join(path, INDEX_NAME) : path, { bigint: true });
    return `${stats.size} ${stats.mtimeNs}`;
  } catch {
    return 'free';
  }
}

/** The paths that the user has picked, each for what. A request can name no other. */
export class Picks {
  private readonly roles = new Map<string, Set<Role>>();
  private readonly stamps = new Map<string | undefined, string>();

  grant(path: string, ...roles: Role[]): string {
    this.roles.set(path, new Set([...(this.roles.get(path) ?? []), ...roles]));
    if (roles.includes('output')) this.stamps.set(path, stampAt(path));
    return path;
  }

  /** What lay at an output when it was picked. A job replaces nothing else, however much later it starts. */
  stampOf(output?: string): string | undefined {
    return this.stamps.get(output);
  }

  /** An archive that is written there may be opened afterwards. */
  grantNewArchive(path: string): string {
    return this.grant(path, 'output', 'archive');
  }

  readonly schema: PickedPath = (role) =>
    z.string().refine((path) => this.roles.get(path)?.has(role), 'This path was not picked');
}
