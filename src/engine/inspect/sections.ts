import { ColdframeError } from '../base/errors.js';
import type { Steps } from './pause.js';
import { depthOf, PixelsPair, stripsOf } from './pixels.js';
import { areParallel, NOT_PARALLEL, type Cut } from './planes.js';
import { SectionCanvas } from './section-canvas.js';
import type { Stack, StackedPair } from './stack.js';
import type { Area, Section, SectionRequest } from './viewer.js';
import type { ComparisonOptions } from './views.js';

/** What is kept of each side, of the sections around the one that was asked for. */
const BAND_BYTES = 96 * 1024 * 1024;

/** Some neighbouring rows, or columns, of every slice of a volume. */
interface Band {
  key: string;
  from: number;
  to: number;
  slices: { pair: PixelsPair; marks: Uint8Array | undefined }[];
  originalProblem: string | null;
}

/** The share of the next band to put before `index`. Nothing if this band holds it. */
function leadAfter({ from, to }: Band, index: number): number | undefined {
  if (index >= from && index < to) return undefined;
  // Stepping past one end, the user is likely to go on that way.
  if (index === to) return 0;
  return index === from - 1 ? 1 : 0.5;
}

/** The part of `area` that lies within `whole`, or one pixel at its edge. */
function within(whole: Area, area = whole): Area {
  const [x, y] = [Math.min(area.x, whole.width - 1), Math.min(area.y, whole.height - 1)];
  const fit = (length: number, room: number): number => Math.max(1, Math.min(length, room));
  return {
    x,
    y,
    width: fit(area.width, whole.width - x),
    height: fit(area.height, whole.height - y),
  };
}

/** A stored slice from both sides, turned the way that the restored one says. */
export function* drawSlice(pictures: StackedPair, wanted?: Area): Steps<Section> {
  const { restored, path, originalProblem } = pictures;
  const area = within(restored.whole, wanted);
  const canvas = new SectionCanvas(area, restored);
  for (const strip of stripsOf(restored.storedArea(area))) {
    const pair = new PixelsPair(pictures, strip);
    const a = restored.shownAt(strip.x, strip.y);
    const b = restored.shownAt(strip.x + strip.width - 1, strip.y + strip.height - 1);
    const [x, y] = [Math.min(a[0], b[0]), Math.min(a[1], b[1])];
    const part = { x, y, width: Math.abs(a[0] - b[0]) + 1, height: Math.abs(a[1] - b[1]) + 1 };
    canvas.draw(pair, pair.marks(), part, (...point) => point);
    yield;
  }
  return {
    ...canvas.finish(),
    ...{ path, originalProblem, whole: restored.whole, isToScale: true },
    spacing: restored.spacing ?? null,
    edges: restored.facts.directionsAssumed ? null : restored.orientation.edges,
  };
}

/** Cuts through a stack. A cut across the slices reads them all, so its neighbours are kept. */
export class Sections {
  #band?: Band;

  constructor(private readonly stack: Stack) {}

  *draw(request: SectionRequest, onProgress?: ComparisonOptions['onProgress']): Steps<Section> {
    const { stack } = this;
    const { size, cuts } = stack.planes;
    const cut = cuts[request.plane];
    if (!cut || request.index >= size[cut.plane.through]) {
      throw new ColdframeError('usage', `${stack.files.opened.path} has no such section.`);
    }
    const first = request.volume * stack.slicesInVolume;
    if (cut.plane.through === 'slice')
      return yield* drawSlice(stack.at(first + request.index), request.area);

    const key = [request.plane, request.volume, stack.files.stamp()].join();
    const lead = this.#band?.key === key ? leadAfter(this.#band, request.index) : 0.5;
    if (lead !== undefined) {
      // The old band's memory is free before the new one is read.
      this.#band = undefined;
      this.#band = { ...(yield* this.#readBand(cut, first, request.index, lead, onProgress)), key };
    }
    return this.#drawAcross(cut, this.#band as Band, request);
  }

  /** `lead` is the share of the band that lies before `index`. */
  *#readBand(
    { plane }: Cut,
    first: number,
    index: number,
    lead: number,
    onProgress: ComparisonOptions['onProgress'],
  ): Steps<Omit<Band, 'key'>> {
    const { stack } = this;
    const { size } = stack.planes;
    const example = stack.at(first).restored;
    const { sample, offsets } = example.layout;
    const sectionBytes =
      (size[plane.across.axis] * size[plane.down.axis] * offsets.length * sample.bits) / 8;
    if (sectionBytes > BAND_BYTES)
      throw new ColdframeError('failed', 'This plane is too large to show.');
    const count = Math.min(size[plane.through], Math.floor(BAND_BYTES / sectionBytes));
    const from = Math.max(
      0,
      Math.min(index - Math.floor(lead * (count - 1)), size[plane.through] - count),
    );
    const area =
      plane.through === 'x'
        ? { ...example.whole, x: from, width: count }
        : { ...example.whole, y: from, height: count };

    const band: Omit<Band, 'key'> = { from, to: from + count, slices: [], originalProblem: null };
    const slices = Math.min(stack.slicesInVolume, stack.count - first);
    for (let slice = 0; slice < slices; slice++) {
      const pictures = stack.at(first + slice);
      const { restored } = pictures;
      if (!areParallel(restored, example) || depthOf(restored) !== depthOf(example)) {
        throw new ColdframeError('failed', NOT_PARALLEL);
      }
      const pair = new PixelsPair(pictures, restored.storedArea(area));
      band.slices.push({ pair, marks: pair.marks() });
      band.originalProblem ??= pictures.originalProblem;
      onProgress?.(slice + 1, slices);
      yield;
    }
    return band;
  }

  #drawAcross({ plane, ...drawn }: Cut, band: Band, request: SectionRequest): Section {
    const { size } = this.stack.planes;
    const whole = { x: 0, y: 0, width: size[plane.across.axis], height: size[plane.down.axis] };
    const area = within(whole, request.area);
    const flip = ({ axis, flipped }: typeof plane.across, at: number): number =>
      flipped ? size[axis] - 1 - at : at;
    const isSliceAcross = plane.across.axis === 'slice';
    const shownAt = (x: number, y: number): [number, number] => {
      const along = isSliceAcross ? flip(plane.down, y) : flip(plane.across, x);
      return plane.through === 'x' ? [request.index, along] : [along, request.index];
    };

    const { pair: example } = band.slices[0] as Band['slices'][number];
    const canvas = new SectionCanvas(area, example.pictures.restored);
    band.slices.forEach(({ pair, marks }, slice) => {
      const at = flip(isSliceAcross ? plane.across : plane.down, slice);
      const [start, length] = isSliceAcross ? [area.x, area.width] : [area.y, area.height];
      if (at < start || at >= start + length) return;
      const line = isSliceAcross ? { ...area, x: at, width: 1 } : { ...area, y: at, height: 1 };
      canvas.draw(pair, marks, line, shownAt);
    });
    const { path } = this.stack.files.opened;
    return { ...canvas.finish(), ...drawn, path, whole, originalProblem: band.originalProblem };
  }
}
