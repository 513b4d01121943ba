// The transform `chunks` of docs/format/chunks.md.
import { decode } from 'cborg';
import type { Rebuild } from '../filters/filter.js';
import { filterNamed } from '../filters/filters.js';
import { swapped } from '../filters/reorder.js';
import { LIMITS, MIB } from '../limits.js';
import { Reader, sum } from '../readers.js';
import { asBytes, asCount, asList, item, must } from '../refusal.js';
import type { Step } from './step.js';

const [MAX_CHUNKS, MAX_AXES, MAX_FILTERS] = [65_536, 32, 16];

interface Form {
  chunk: number[];
  filters: { rebuild: Rebuild; settings: number[] }[];
}

interface Box extends Form {
  bytes: Buffer;
  extent: number[];
  /** How many chunks cover each axis. */
  grid: number[];
}

const product = (sizes: number[]): number => sizes.reduce((all, size) => all * size, 1);

function asSizes(value: unknown): number[] {
  const sizes = asList(value, MAX_AXES).map((size) => asCount(size, LIMITS.stepBytes));
  must(sizes.length > 0 && !sizes.includes(0), 'a box or a chunk is empty');
  return sizes;
}

function readForm(form: unknown): Form {
  const [sizes, uses] = asList(form, 2);
  const filters = asList(uses, MAX_FILTERS).map((use) => {
    const [name, ...numbers] = asList(use);
    const settings = numbers.map((setting) => asCount(setting, 2 ** 32 - 1));
    return { rebuild: filterNamed(name), settings };
  });
  return { chunk: asSizes(sizes), filters };
}

function readBoxes(forms: Form[], boxes: unknown[], content: Reader): Box[] {
  const all = boxes.map((box): Box => {
    const [form, stated] = asList(box, 2);
    const [{ chunk, filters }, extent] = [item(forms, asCount(form)), asSizes(stated)];
    must(chunk.length === extent.length, 'a box and its chunks differ in their axes');
    const grid = extent.map((size, axis) => Math.ceil(size / item(chunk, axis)));
    return { bytes: content.bytes(product(extent)), extent, chunk, filters, grid };
  });
  must(content.atEnd, 'the boxes leave content unused');
  return all;
}

/** The chunk in one of a box's slots. What lies outside the box stays as it is in `cut`. */
function cutOut({ bytes, extent, chunk, grid }: Box, slot: number, cut: Buffer): Buffer {
  const copy = (axis: number, from: number, to: number): void => {
    const [size, step] = [item(extent, axis), item(chunk, axis)];
    const start = (Math.floor(slot / product(grid.slice(axis + 1))) % item(grid, axis)) * step;
    const count = Math.min(step, size - start);
    [from, to] = [from * size + start, to * step];
    if (axis === extent.length - 1) bytes.copy(cut, to, from, from + count);
    else for (let at = 0; at < count; at++) copy(axis + 1, from + at, to + at);
  };
  copy(0, 0, 0);
  return cut;
}

export function chunks({ body, inputs, size }: Step): Buffer {
  const [recipe, between, ...contents] = inputs;
  must(body.length === 0 && recipe && between, 'a step of chunks lacks an input');
  const lists = asList(decode(recipe));
  must(lists.length === 9, 'a recipe of chunks is malformed');
  const list = (index: number): unknown[] => asList(lists[index], MAX_CHUNKS);
  const boxes = readBoxes(list(0).map(readForm), list(1), new Reader(Buffer.concat(contents)));
  const rows = [list(2), list(3), list(4), list(5), list(6), list(7)];
  const recipes = asList(lists[8]);
  must(
    rows.every(({ length }) => length === list(2).length),
    'the lists of chunks differ in length',
  );

  const firstSlots = [0];
  for (const { grid } of boxes)
    firstSlots.push(item(firstSlots, firstSlots.length - 1) + product(grid));
  const gaps = new Reader(between);
  const parts: Buffer[] = [];
  let whole: Buffer = Buffer.alloc(0);
  let [slot, usedRecipes, gapBytes, contentBytes, made] = [-1, 0, 0, 0, 0];
  for (const row of list(2).keys()) {
    const [gap, length, jump, skipped, missing, stale] = rows.map((fields) => fields[row]);
    must(Number.isSafeInteger(jump), 'a jump is malformed');
    slot += 1 + Number(jump);
    const number = firstSlots.findLastIndex((first) => first <= slot);
    const box = item(boxes, number);
    const chunkBytes = product(box.chunk);
    asCount((contentBytes += chunkBytes), LIMITS.stepBytes);
    const mostBytes = Math.min(2 * chunkBytes + 65_536, 64 * MIB);
    const width = asCount(stale);
    must(
      width === 0 || ([1, 2, 4, 8].includes(width) && chunkBytes % width === 0),
      'a padding is malformed',
    );
    const padding = width > 0 ? swapped(whole, width) : Buffer.alloc(chunkBytes);
    must(padding.length === chunkBytes, 'a stale padding follows no chunk of its size');
    whole = cutOut(box, slot - item(firstSlots, number), padding);
    let bytes = whole.subarray(0, chunkBytes - asCount(missing, chunkBytes));
    const leftOut = asCount(skipped, 2 ** MAX_FILTERS - 1);
    for (const { rebuild, settings } of box.filters.filter((_, bit) => !((leftOut >> bit) & 1)))
      bytes = rebuild(bytes, settings, asBytes(item(recipes, usedRecipes++)), mostBytes);
    must(bytes.length === length, 'a chunk has another length');
    parts.push(gaps.bytes(asCount(gap)), bytes);
    gapBytes += asCount(gap);
    asCount((made += bytes.length), size);
  }
  must(usedRecipes === recipes.length, 'recipes are left over');
  parts.push(gaps.bytes(between.length - gapBytes));
  must(sum(parts.map(({ length }) => length)) === size, 'the chunks do not fill their step');
  return Buffer.concat(parts);
}
