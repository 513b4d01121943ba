import * as z from 'zod/mini';
import { ColdframeError, damage } from '../errors.js';

export function count(limit: number = Number.MAX_SAFE_INTEGER): z.ZodMiniInt {
  return z.int().check(z.gte(0), z.lte(limit));
}

export function byteString(length?: number): z.ZodMiniCustom<Uint8Array, Uint8Array> {
  return z.custom<Uint8Array>(
    (value) => value instanceof Uint8Array && (length === undefined || value.length === length),
  );
}

/** Checks a stored structure against its schema. Any fault in it counts as damage. */
export function parseStored<T>(what: string, schema: z.ZodMiniType<T>, decode: () => unknown): T {
  try {
    return schema.parse(decode());
  } catch (error) {
    if (error instanceof ColdframeError) throw error;
    throw damage(`${what} is malformed or exceeds the format's limits`, error);
  }
}
