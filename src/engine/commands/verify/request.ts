import type { EntryHooks } from '../../options.js';

/** What is to be verified. JSON can hold it. */
export interface VerifyScope {
  commit?: number;
  include?: string[];
  expectDigest?: string;
  storedOnly?: boolean;
}

export interface VerifyRequest extends VerifyScope, EntryHooks {
  against?: string[];
}

/** A digest speaks for every byte. */
export function readsAll({ include = [], expectDigest }: VerifyScope): boolean {
  return include.length === 0 || expectDigest !== undefined;
}
