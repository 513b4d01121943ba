import { z } from 'zod';
import type { PickedPath, Role } from '../contract/fields.js';

/** The paths that the user has picked, each for what. A request can name no other. */
export class Picks {
  private readonly roles = new Map<string, Set<Role>>();

  grant(path: string, ...roles: Role[]): string {
    this.roles.set(path, new Set([...(this.roles.get(path) ?? []), ...roles]));
    return path;
  }

  /** An archive that is written there may be opened afterwards. */
  grantNewArchive(path: string): string {
    return this.grant(path, 'output', 'archive');
  }

  readonly schema: PickedPath = (role) =>
    z.string().refine((path) => this.roles.get(path)?.has(role), 'This path was not picked');
}
