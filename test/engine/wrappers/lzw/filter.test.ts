import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { lzwFilter } from '../../../../src/engine/wrappers/lzw/filter.js';
import { lzw } from '../../../../src/receiver/filters/lzw.js';
import { FilterPair, patchwork } from '../../../support/chunk-filters.js';
import { noise } from '../../../support/files.js';
import { hasLibtiff, libtiffStrips } from '../../../support/tiff-strips.js';

const [CLEAR, END] = [256, 257];
const LIBTIFF_RECIPE = Buffer.of(2, 0xfc, 0x1d, 0, 0);
const pair = new FilterPair(lzwFilter, lzw);

/** The codes of a writer that clears after `fullTable` strings, none longer than `longest`. */
function codesOf(content: Buffer, fullTable: number, longest = Infinity) {
  const text = content.toString('latin1');
  const table = new Map<string, number>();
  const codes = [CLEAR];
  for (let at = 0, count = 0; at < text.length;) {
    let end = at + 1;
    while (end < text.length && end - at < longest && table.has(text.slice(at, end + 1))) end++;
    codes.push(table.get(text.slice(at, end)) ?? text.charCodeAt(at));
    if (258 + count < 4096) table.set(text.slice(at, end + 1), 258 + count);
    at = end;
    if (++count !== fullTable) continue;
    codes.push(CLEAR);
    table.clear();
    count = 0;
  }
  return codes;
}

function packed(codes: number[], { isOld = false, padding = '0', lastBits = '' } = {}) {
  const inOrder = (bits: string) => (isOld ? [...bits].reverse().join('') : bits);
  let count = 0;
  const fields = codes.map((code) => {
    const width = Math.min(12, (258 + count - Number(isOld)).toString(2).length);
    count = code === CLEAR ? 0 : count + 1;
    return inOrder(code.toString(2).padStart(width, '0'));
  });
  const bytes = (fields.join('') + lastBits).match(/.{1,8}/g) ?? [];
  return Buffer.from(bytes.map((bits) => parseInt(inOrder(bits.padEnd(8, padding)), 2)));
}

describe.skipIf(!hasLibtiff)('a strip of libtiff', () => {
  function expectNoCorrection(content: Uint8Array) {
    const [strip] = libtiffStrips(content, [['u1', 1, 1000, '-c lzw']]);
    expect(pair.expectRoundTrip(strip!, content)).toEqual(LIBTIFF_RECIPE);
    return strip!;
  }

  it('needs no correction when its table fills', () => {
    expect(expectNoCorrection(patchwork(60_000)).length).toBeGreaterThan(2 * 4096);
  });

  it('needs no correction when its ratio stalls', () => {
    const sparse = noise(400_000).map((byte, at) => Number(byte < (at >> 14) % 4));
    const unwatched = Buffer.of(0, ...LIBTIFF_RECIPE.subarray(1));
    const other = lzwFilter.rebuild(sparse, [], unwatched, sparse.length);
    expect(expectNoCorrection(sparse).equals(other)).toBe(false);
  });
});

describe('other writers', () => {
  const content = patchwork(40_000);

  it.each([
    [3838, false],
    [3837, true],
    [254, false],
    [0, false],
  ])('need no correction if they clear after %i strings (old form: %s)', (fullTable, isOld) => {
    const stored = packed([...codesOf(content, fullTable), END], { isOld });
    const recipe = pair.expectRoundTrip(stored, content);
    expect(recipe.length).toBeLessThanOrEqual(LIBTIFF_RECIPE.length);
    expect(pair.expectRoundTrip(stored, content, recipe)).toEqual(recipe);
  });

  it('may start and end in any way', () => {
    const short = Buffer.from(Array.from({ length: 254 }, (_, at) => at));
    const codes = codesOf(short, 0);
    for (const stored of [
      packed(codes),
      packed([...codes.slice(1), END]),
      packed([CLEAR, ...codes, CLEAR, END], { padding: '1' }),
      packed(codes, { lastBits: END.toString(2) }),
      Buffer.concat([packed([...codes, END]), Buffer.of(0, 7)]),
    ])
      expect(pair.expectRoundTrip(stored, short).length).toBeLessThan(14);
  });

  it('may pass over longer strings, and use an entry that repeats another', () => {
    fc.assert(
      fc.property(fc.nat(600), fc.nat(300), fc.nat(5), fc.boolean(), (size, full, most, isOld) => {
        const bytes = patchwork(size, full);
        pair.expectRoundTrip(packed([...codesOf(bytes, full, most), END], { isOld }), bytes);
      }),
    );
  });
});

it('refuses an undefined code', () => {
  const stored = packed([CLEAR, 1, 300, 1, 1, 1, 1, END]);
  expect(() => lzwFilter.unwrap(stored, [], 100)).toThrow('undefined LZW code');
});

it('keeps to its limits, and survives harm', () => {
  const stored = packed([...codesOf(patchwork(900), 70, 6), END]);
  pair.expectLimitsKept(stored);
  pair.expectHarmSurvived(stored);
});
