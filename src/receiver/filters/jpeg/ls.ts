// The bits of a JPEG-LS scan: docs/format/jpeg.md.
import { times } from '../../readers.js';
import { item, must } from '../../refusal.js';
import type { IntervalWriter, Rows } from './interval.js';
import { LsModel } from './ls-model.js';
import type { Scan } from './outline.js';

const J = [
  0, 0, 0, 0, 1, 1, 1, 1, 2, 2, 2, 2, 3, 3, 3, 3, 4, 4, 5, 5, 6, 6, 7, 7, 8, 9, 10, 11, 12, 13, 14,
  15,
];

/** Components that are coded together, and their RUNindex. */
interface Group {
  components: number[];
  runIndex: number;
}

/** One component's samples in two rows. Column `x` is at `x + 1`, after the edge's sample. */
interface Lines {
  above: number[];
  current: number[];
}

function transformColours(transform: number, mask: number, row: number[]): number[] {
  const half = (mask + 1) / 2;
  return times(row.length / 3, (x) => {
    const [red = 0, green = 0, blue = 0] = row.slice(3 * x, 3 * x + 3);
    const [u, v] = [(red - green + half) & mask, (blue - green + half) & mask];
    if (transform === 1) return [u, green, v];
    if (transform === 2) return [u, green, (blue - ((red + green) >> 1) + half) & mask];
    return [(green + ((u + v) >> 2) - half / 2) & mask, v, u];
  }).flat();
}

/** Returns the order with which an interrupted run ends. */
function writeRun(group: Group, length: number, endsRow: boolean, out: IntervalWriter): number {
  while (length >= 2 ** item(J, group.runIndex)) {
    out.put(1, 1);
    length -= 2 ** item(J, group.runIndex);
    group.runIndex = Math.min(group.runIndex + 1, 31);
  }
  const order = item(J, group.runIndex);
  if (endsRow) {
    if (length > 0) out.put(1, 1);
  } else {
    out.put(length, order + 1);
    group.runIndex = Math.max(group.runIndex - 1, 0);
  }
  return order;
}

function writeRow(model: LsModel, group: Group, lines: Lines[], out: IntervalWriter): void {
  const width = item(lines, 0).current.length - 1;
  const pixelAt = (x: number): Record<'ra' | 'rb' | 'rc' | 'rd' | 'value', number>[] =>
    lines.map(({ above, current }) => ({
      ra: item(current, x),
      rb: item(above, x + 1),
      rc: item(above, x),
      rd: item(above, Math.min(x + 2, width)),
      value: item(current, x + 1),
    }));
  for (let x = 0; x < width; x++) {
    const pixel = pixelAt(x);
    const shapes = pixel.map(({ ra, rb, rc, rd }) => model.shapeOf(ra, rb, rc, rd));
    if (shapes.some((shape) => shape !== 0)) {
      pixel.forEach(({ ra, rb, rc, value }, at) =>
        model.regular(item(shapes, at), ra, rb, rc, value),
      );
      continue;
    }
    const start = x;
    while (x < width && pixelAt(x).every(({ ra, value }) => ra === value)) x++;
    const order = writeRun(group, x - start, x === width, out);
    for (const { ra, rb, value } of x < width ? pixelAt(x) : [])
      model.interruption(lines.length === 1 && ra === rb ? 1 : 0, order, ra, rb, value);
  }
}

export function writeLs(scan: Scan, dialect: number, rows: Rows, out: IntervalWriter): void {
  const { frame, interleaving, colourTransform } = scan;
  const count = scan.components.length;
  must(
    scan.selection === 0 && (count === 1 || [1, 2].includes(interleaving)),
    'a scan is malformed',
  );
  const model = new LsModel(scan, dialect, out);
  const isTransformed =
    count === 3 && [0xff, 0xffff].includes(model.maxValue) && [1, 2, 3].includes(colourTransform);
  const all = times(count, (component) => component);
  const groups = (interleaving === 2 ? [all] : all.map((component) => [component])).map(
    (components): Group => ({ components, runIndex: 0 }),
  );
  let lines: Lines[] = all.map(() => ({ above: [], current: times(frame.width + 1, () => 0) }));
  for (const row of rows) {
    must(
      row.every((value) => value <= model.maxValue),
      'a sample is too large',
    );
    const values = isTransformed ? transformColours(colourTransform, model.maxValue, row) : row;
    lines = lines.map(({ current: above }, component) => ({
      above,
      current: [item(above, 1), ...values.filter((_, at) => at % count === component)],
    }));
    for (const group of groups) {
      const own = group.components.map((component) => item(lines, component));
      writeRow(model, group, own, out);
    }
  }
}
