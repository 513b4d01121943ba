import { deflateSync, gzipSync } from 'node:zlib';
import { describe, expect, it } from 'vitest';
import { gzipFilter, zlibFilter } from '../../../../src/engine/wrappers/deflate/filters.js';
import * as receiver from '../../../../src/receiver/filters/deflate.js';
import { noise } from '../../../support/files.js';
import { joined } from '../../../support/format-files.js';
import { genome } from '../../../support/gzip-files.js';

const MOST = 200_000;

describe.each([
  ['zlib', zlibFilter, deflateSync, receiver.zlib],
  ['gzip', gzipFilter, gzipSync, receiver.gzip],
])('the filter %s', (_, filter, compress, plainRebuild) => {
  it('gives back chunks of any size, with whatever follows them', () => {
    let earlier: Uint8Array | undefined;
    for (const content of [
      Buffer.alloc(0),
      Buffer.of(7),
      genome(9000),
      Buffer.alloc(99_999, 255),
    ]) {
      for (const tail of ['', '\0', noise(300)]) {
        const stored = joined(compress(content), tail);
        const unwrapped = filter.unwrap(stored, [], content.length, earlier);
        const recipe = (earlier = Buffer.from(unwrapped.recipe));
        expect(content.equals(unwrapped.content)).toBe(true);
        expect(content.equals(filter.decode(stored, [], MOST))).toBe(true);
        expect(stored.equals(filter.rebuild(content, [], recipe, stored.length))).toBe(true);
        expect(stored.equals(plainRebuild(content, [], recipe, stored.length))).toBe(true);
        expect(() => filter.rebuild(content, [], recipe, stored.length - 1)).toThrow();
        expect(() => plainRebuild(content, [], recipe, stored.length - 1)).toThrow();
      }
    }
  });

  it('refuses a stream that is cut, fails its checksum or holds too much', () => {
    const content = genome(300);
    const stored = compress(content);
    for (let size = 0; size < stored.length; size++)
      expect(() => filter.unwrap(stored.subarray(0, size), [], MOST)).toThrow();
    expect(() => filter.decode(stored, [], content.length - 1)).toThrow('more than it should');
    expect(() => filter.decode(compress(Buffer.alloc(MOST)), [], 9)).toThrow('more than it should');
    stored[stored.length - 1]!++;
    expect(() => filter.unwrap(stored, [], MOST)).toThrow('checksum');
  });
});
