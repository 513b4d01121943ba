import { execFileSync, spawnSync } from 'node:child_process';
import fc from 'fast-check';
import { expect } from 'vitest';
import { MAX_CHUNK_BYTES, type Filter } from '../../src/engine/wrappers/filter.js';
import type { Rebuild } from '../../src/receiver/filters/filter.js';
import { noise } from './files.js';

const PYTHON = '/usr/bin/python3';

export function hasModules(...names: string[]) {
  const script = `import importlib.util as u; assert all(map(u.find_spec, ${JSON.stringify(names)}))`;
  return spawnSync(PYTHON, ['-c', script]).status === 0;
}

/** Runs Python code that has `data`, and sets `chunks` to a dictionary of byte strings. */
export function writtenBy(code: string, data: Uint8Array): Record<string, Buffer> {
  const script = `
import json, sys
data = sys.stdin.buffer.read()
${code}
json.dump({name: bytes(chunk).hex() for name, chunk in chunks.items()}, sys.stdout)`;
  const output = execFileSync(PYTHON, ['-c', script], { input: data, maxBuffer: 2 ** 28 });
  const chunks = Object.entries(JSON.parse(output.toString()) as Record<string, string>);
  return Object.fromEntries(chunks.map(([name, hex]) => [name, Buffer.from(hex, 'hex')]));
}

/** Noise, runs and repeats of many lengths, which reach all of a match finder's choices. */
export function patchwork(length: number, seed = 0) {
  const bytes = noise(length, seed);
  const choices = noise(length + 4, seed + 1);
  for (let at = 0; at < length;) {
    const [kind, size, back] = [choices[at]! % 8, choices[at + 1]!, choices.readUInt16LE(at + 2)];
    const end = Math.min(length, at + 1 + (size % (kind % 2 ? 12 : 90)));
    for (const run = bytes[at]! % 2; at < end; at++) {
      if (kind === 0) bytes[at] = run;
      else if (kind === 2) bytes[at] = bytes[at]! % 3;
      else if (kind > 2) bytes[at] = bytes[at - 1 - (back % 2 ** (2 * kind + 1))] ?? 0;
    }
  }
  return bytes;
}

export function expectSameBytes(actual: Uint8Array, expected: Uint8Array) {
  expect(Buffer.compare(actual, expected), 'how the bytes compare').toBe(0);
}

/** A filter, and the receiver's rebuild of it. */
export class FilterPair {
  constructor(
    private readonly filter: Filter,
    private readonly received: Rebuild,
    private readonly settings: number[] = [],
  ) {}

  /** Checks each way between `stored` and `content`, and returns the recipe. */
  expectRoundTrip(stored: Uint8Array, content: Uint8Array, earlier?: Uint8Array) {
    const { filter, settings } = this;
    expectSameBytes(filter.decode(stored, settings, content.length), content);
    const unwrapped = filter.unwrap(stored, settings, content.length, earlier);
    expectSameBytes(unwrapped.content, content);
    const recipe = Buffer.from(unwrapped.recipe);
    for (const rebuild of this.rebuilds(content, recipe, stored.length))
      expectSameBytes(rebuild(), stored);
    return recipe;
  }

  expectLimitsKept(stored: Uint8Array) {
    const { filter, settings } = this;
    const { content, recipe } = filter.unwrap(stored, settings, MAX_CHUNK_BYTES);
    expect(() => filter.decode(stored, settings, content.length - 1)).toThrow('holds more');
    expect(() => filter.unwrap(stored, settings, content.length - 1)).toThrow('holds more');
    for (const rebuild of this.rebuilds(content, recipe, stored.length - 1))
      expect(rebuild).toThrow('long');
  }

  /** A harmed chunk is refused or comes back exactly. Both decoders do the same with a harmed recipe. */
  expectHarmSurvived(stored: Uint8Array) {
    const { filter, settings } = this;
    const mostBytes = 100_000;
    const { content, recipe } = filter.unwrap(stored, settings, mostBytes);
    fc.assert(
      fc.property(harmed(stored), harmed(recipe), (badChunk, badRecipe) => {
        const bad = orNothing(() => filter.unwrap(badChunk, settings, mostBytes));
        if (bad) this.expectRoundTrip(badChunk, bad.content);
        const [ours, theirs] = this.rebuilds(content, badRecipe, mostBytes).map((rebuild) =>
          orNothing(() => Buffer.from(rebuild()).toString('hex')),
        );
        expect(ours).toBe(theirs);
      }),
      { numRuns: 150 },
    );
  }

  private rebuilds(content: Uint8Array, recipe: Uint8Array, mostBytes: number) {
    return [
      () => this.filter.rebuild(content, this.settings, recipe, mostBytes),
      () => this.received(Buffer.from(content), this.settings, Buffer.from(recipe), mostBytes),
    ];
  }
}

function orNothing<T>(action: () => T) {
  try {
    return action();
  } catch {
    return undefined;
  }
}

/** The bytes with a few changed, removed or added, often near the start. */
function harmed(bytes: Uint8Array) {
  const place = fc.oneof(fc.nat(24), fc.nat(bytes.length), fc.constant(bytes.length));
  const removed = fc.constantFrom(0, 1, 1, 1, Infinity);
  const added = fc.uint8Array({ maxLength: 2 });
  return fc
    .tuple(place, removed, added)
    .map(([at, count, insert]) =>
      Buffer.concat([bytes.subarray(0, at), insert, bytes.subarray(at + count)]),
    );
}
