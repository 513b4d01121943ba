// What a fuzz target is, and what its oracles share.
import * as fs from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { ColdframeError } from '../../src/engine/base/errors.js';
import { MALFORMED } from '../../src/engine/formats/recognise.js';
import { BrokenWrapping } from '../../src/engine/wrappers/wrapper.js';

export type Parts = Record<string, Buffer>;

export interface Input<Fixed = unknown> {
  /** That of the seed which it comes from. */
  name: string;
  /** This is never mutated. It is plain data. */
  fixed: Fixed;
  /** A part whose name ends in `.cbor` is mostly mutated as a value, and any other as bytes. */
  parts: Parts;
}

export type Read = [part: string, offset: number, length: number];

export interface Target<Fixed = unknown> {
  seeds(): Iterable<Input<Fixed>> | AsyncIterable<Input<Fixed>>;
  /** Throws if the product is at fault. Later mutations favour the ranges that it adds to `reads`. */
  run(input: Input<Fixed>, reads: Read[]): void | Promise<void>;
}

/** The result, or undefined after one of the product's own errors. Any other error is a finding. */
export async function unlessRefused<T>(action: () => T | Promise<T>) {
  try {
    return await action();
  } catch (error) {
    if (!(error instanceof ColdframeError)) throw error;
    // Some commands word whatever stopped them as their own failure.
    const { kind, cause } = error;
    if (kind === 'failed' && (cause instanceof TypeError || cause instanceof RangeError))
      throw cause;
    return undefined;
  }
}

/** For filters and the receiver, whose callers take any error for a refusal. */
export function unlessThrown<T>(action: () => T) {
  try {
    return action();
  } catch {
    return undefined;
  }
}

/** A recogniser that throws costs size only, but should have checked what it read. */
export function checkReason(reason: string | null | undefined) {
  if (reason !== MALFORMED) return;
  const caught: unknown = Reflect.get(globalThis, 'lastCaught');
  // A broken stream is no fault of the parser of its content.
  if (!(caught instanceof BrokenWrapping)) throw caught ?? new Error(reason);
}

export async function inFolder<T>(use: (folder: string) => Promise<T>) {
  const folder = fs.mkdtempSync(join(tmpdir(), 'coldframe-fuzz-'));
  try {
    return await use(folder);
  } finally {
    fs.rmSync(folder, { recursive: true, force: true });
  }
}

export function partsOf(files: Record<string, Uint8Array | string>): Parts {
  return Object.fromEntries(Object.entries(files).map(([name, all]) => [name, Buffer.from(all)]));
}
