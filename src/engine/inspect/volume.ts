import type { VolumeFacts } from '../formats/facts.js';
import type { ByteSource } from '../layout/byte-source.js';
import { unitBytes, type VolumeShape } from '../layout/shape.js';
import type { Side } from './file-pair.js';
import { orientationOf, shownAt } from './orientation.js';

/** One picture: a stored slice or, where colours lie apart, one for each. */
export interface Picture {
  source: ByteSource;
  facts: VolumeFacts;
  shape: VolumeShape;
  planeOffsets: number[];
}

interface Stack {
  offset: number;
  shape: VolumeShape;
  firstPlane: number;
}

/** Finds the pictures of one file. */
export class Volume {
  readonly pictures: number;
  readonly #stacks: Stack[] = [];

  static of(side: Side | null): Volume | undefined {
    const volume = side?.facts?.kind === 'volume' ? new Volume(side, side.facts) : undefined;
    return volume?.pictures ? volume : undefined;
  }

  private constructor(
    private readonly side: Side,
    readonly facts: VolumeFacts,
  ) {
    let planes = 0;
    for (const { offset, length, shape } of side.regions) {
      if (shape.kind !== 'volume') continue;
      this.#stacks.push({ offset, shape, firstPlane: planes });
      planes += length / unitBytes(shape);
    }
    this.pictures = Math.floor(planes / facts.planes);
  }

  picture(index: number): Picture | undefined {
    if (!Number.isInteger(index) || index < 0 || index >= this.pictures) return undefined;
    const planes = Array.from({ length: this.facts.planes }, (_, component) => {
      const plane = index * this.facts.planes + component;
      const stack = this.#stacks.findLast(({ firstPlane }) => firstPlane <= plane) as Stack;
      const offset = stack.offset + (plane - stack.firstPlane) * unitBytes(stack.shape);
      return { offset, shape: stack.shape };
    });
    const { shape } = planes[0] as Omit<Stack, 'firstPlane'>;
    const planeOffsets = planes.map(({ offset }) => offset);
    return { source: this.side.source, facts: this.facts, shape, planeOffsets };
  }

  /** The picture and the shown pixel that a byte of the file belongs to. */
  placeOf(byte: number): { picture: number; x: number; y: number } {
    const { offset, shape, firstPlane } = this.#stacks.findLast(
      (stack) => stack.offset <= byte,
    ) as Stack;
    const { columns, rows } = shape;
    const pixel = Math.floor((byte - offset) / unitBytes({ ...shape, columns: 1, rows: 1 }));
    const row = Math.floor(pixel / columns);
    const plane = firstPlane + Math.floor(row / rows);
    return {
      picture: Math.min(Math.floor(plane / this.facts.planes), this.pictures - 1),
      ...shownAt(orientationOf(this.facts.directions), shape, pixel % columns, row % rows),
    };
  }
}
