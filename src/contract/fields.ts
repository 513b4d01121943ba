import { z } from 'zod';

/** What the user picked a path for. A path picked to be read cannot be named as an output. */
export type Role = 'source' | 'archive' | 'output' | 'target' | 'key';
export type PickedPath = (role: Role) => z.ZodString;

export const count = z.int().nonnegative();
export const percent = z.number().min(0).max(100);

/** One commit of an archive. The digest makes a request fail if the archive has changed. */
export function viewSchema(
  picked: PickedPath,
): z.ZodObject<
  { archive: z.ZodString; commit: typeof count; digest: z.ZodString },
  z.core.$strict
> {
  return z.strictObject({ archive: picked('archive'), commit: count, digest: z.string() });
}
