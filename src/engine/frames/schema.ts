import * as z from 'zod/mini';
import { $ZodError } from 'zod/v4/core';
import { ColdframeError, damage, needsNewerReader } from '../base/errors.js';

const LONGEST_NAME = 64;

export function count(limit: number = Number.MAX_SAFE_INTEGER): z.ZodMiniInt {
  return z.int().check(z.gte(0), z.lte(limit));
}

export function byteString(length?: number): z.ZodMiniCustom<Uint8Array, Uint8Array> {
  return z.custom<Uint8Array>(
    (value) => value instanceof Uint8Array && (length === undefined || value.length === length),
  );
}

export function unknownName(name: string): ColdframeError {
  return needsNewerReader(
    `a mode, kind or type named ${JSON.stringify(name.slice(0, LONGEST_NAME))}`,
  );
}

/** Checks a stored structure against its schema. Any fault but an unknown name counts as damage. */
export function parseStored<T>(what: string, schema: z.ZodMiniType<T>, decode: () => unknown): T {
  try {
    return schema.parse(decode(), { reportInput: true });
  } catch (error) {
    if (error instanceof ColdframeError) throw error;
    const [issue] = error instanceof $ZodError ? error.issues : [];
    if (issue?.code === 'invalid_value' && typeof issue.input === 'string') {
      throw unknownName(issue.input);
    }
    throw damage(`${what} is malformed or exceeds the format's limits`, error);
  }
}
