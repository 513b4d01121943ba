import type { Picture } from './picture.js';
import { depthOf, type Pixels, type PixelsPair } from './pixels.js';
import type { Area, Section } from './viewer.js';

/** A larger area is thinned to this many pixels a side. */
const MAX_SHOWN_SIDE = 2048;

type Drawing = Pick<
  Section,
  | 'area'
  | 'width'
  | 'height'
  | 'step'
  | 'colour'
  | 'range'
  | 'restored'
  | 'original'
  | 'difference'
  | 'differs'
>;

function rangeOf(values: Float32Array): [number, number] {
  let least = Infinity;
  let greatest = -Infinity;
  for (let at = 0; at < values.length; at++) {
    const value = values[at] ?? NaN;
    if (value < least && value > -Infinity) least = value;
    if (value > greatest && value < Infinity) greatest = value;
  }
  return least <= greatest ? [least, greatest] : [0, 0];
}

/** An area of a section, drawn from both sides piece by piece. */
export class SectionCanvas {
  readonly #drawing: Drawing;
  readonly #depth: number;

  constructor(
    private readonly area: Area,
    example: Picture,
  ) {
    const step = Math.ceil(Math.max(area.width, area.height) / MAX_SHOWN_SIDE);
    const [width, height] = [Math.ceil(area.width / step), Math.ceil(area.height / step)];
    this.#depth = depthOf(example);
    const grey = example.facts.colour === 'inverted' ? 'inverted' : 'grey';
    this.#drawing = {
      ...{
        area,
        width,
        height,
        step,
        range: [0, 0],
        original: null,
        difference: null,
        differs: null,
      },
      colour: this.#depth === 3 ? 'rgb' : grey,
      restored: new Float32Array(width * height * this.#depth).fill(NaN),
    };
  }

  /**
   * Draws `part` of the section. `shownAt` gives the picture's `x` and `y` for a point of it, and
   * `marks` says which of the pair's pixels differ.
   */
  draw(
    pair: PixelsPair,
    marks: Uint8Array | undefined,
    part: Area,
    shownAt: (x: number, y: number) => [number, number],
  ): void {
    const pixelAt = (x: number, y: number): number => {
      const [column, row] = pair.pictures.restored.storedAt(...shownAt(x, y));
      return (row - pair.area.y) * pair.area.width + column - pair.area.x;
    };
    const first = pixelAt(this.area.x, this.area.y);
    const walk = {
      first,
      stepX: pixelAt(this.area.x + 1, this.area.y) - first,
      stepY: pixelAt(this.area.x, this.area.y + 1) - first,
      part: { ...part, x: part.x - this.area.x, y: part.y - this.area.y },
    };
    const drawing = this.#drawing;
    this.#drawSide(pair.restored, walk, drawing.restored);
    if (!pair.original) return;
    drawing.original ??= new Float32Array(drawing.restored.length).fill(NaN);
    drawing.difference ??= new Float32Array(drawing.restored.length);
    drawing.differs ??= new Uint8Array(drawing.width * drawing.height);
    this.#drawSide(pair.original, walk, drawing.original);
    if (marks) this.#drawMarks(pair.restored, pair.original, marks, walk);
  }

  finish(): Drawing {
    return { ...this.#drawing, range: rangeOf(this.#drawing.restored) };
  }

  #drawSide({ shown }: Pixels, { first, stepX, stepY, part }: Walk, values: Float32Array): void {
    const { step, width, differs } = this.#drawing;
    const depth = this.#depth;
    const [left, right] = [Math.ceil(part.x / step), Math.ceil((part.x + part.width) / step)];
    for (let y = Math.ceil(part.y / step); y * step < part.y + part.height; y++) {
      for (let x = left; x < right; x++) {
        const at = y * width + x;
        if (differs?.[at]) continue;
        const pixel = first + (x * stepX + y * stepY) * step;
        for (let component = 0; component < depth; component++) {
          values[at * depth + component] = shown(pixel, component);
        }
      }
    }
  }

  /** Looks at every pixel, so that thinning hides no difference. */
  #drawMarks(
    ours: Pixels,
    theirs: Pixels,
    marks: Uint8Array,
    { first, stepX, stepY, part }: Walk,
  ): void {
    const { step, width, restored, original, difference, differs } = this.#drawing;
    if (!original || !difference || !differs) return;
    for (let y = part.y; y < part.y + part.height; y++) {
      for (let x = part.x; x < part.x + part.width; x++) {
        const pixel = first + x * stepX + y * stepY;
        if (!marks[pixel]) continue;
        const at = Math.floor(y / step) * width + Math.floor(x / step);
        if (differs[at]) continue;
        differs[at] = 1;
        for (let component = 0; component < this.#depth; component++) {
          const [a, b] = [theirs.shown(pixel, component), ours.shown(pixel, component)];
          original[at * this.#depth + component] = a;
          restored[at * this.#depth + component] = b;
          difference[at * this.#depth + component] = Number.isFinite(a - b) ? a - b : 0;
        }
      }
    }
  }
}

/** A point of `part`, counted from the area's corner, shows pixel `first + x * stepX + y * stepY`. */
interface Walk {
  first: number;
  stepX: number;
  stepY: number;
  part: Area;
}
