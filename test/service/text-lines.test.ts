import { expect, test } from 'vitest';
import { layered, lineOf } from '../../src/renderer/screens/inspect/text-lines.js';

test('each base is painted once, in its place, and no layer covers a mark', () => {
  const sides = { original: 'ACGTAACN', restored: 'ACCTAACN' };
  const column = {
    width: 1,
    write: String,
    after: (place: number) => (place === 1 ? ' ' : ''),
    colour: (base: string) => (base === 'N' ? '' : base),
  };
  const { lines, layers } = layered(
    [0, 4].map((from) => lineOf(sides, 'restored', from, 4, [column], (index) => index === 5)),
  );
  expect(Object.fromEntries(layers)).toEqual({
    A: 'A     \nA     ',
    C: ' C    \n   C  ',
    T: '    T \n      ',
  });
  expect(lines.map((runs) => runs.map(({ text }) => text).join(''))).toEqual(['AC CT ', 'AA CN ']);
  expect(lines.flat().filter(({ hue, text }) => hue !== 'unpainted' && text.trim())).toMatchObject([
    { text: 'C', differs: true },
    { text: 'A', marked: true, hue: 'A' },
    { text: 'N ' },
  ]);
});
