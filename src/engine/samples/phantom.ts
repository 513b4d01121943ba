import { Random } from './random.js';

export const PHANTOM = { side: 384, slices: 24, pixelMm: 1, sliceMm: 4 } as const;
const { side: SIDE } = PHANTOM;

/** In Hounsfield units. */
const Tissue = {
  air: -1000,
  lung: -850,
  fat: -100,
  cord: 25,
  muscle: 50,
  blood: 190,
  marrow: 230,
  table: 150,
  foam: -930,
  bone: 820,
} as const;
const NOISE_HU = 30;

/** In millimetres from the centre: `x` towards the patient's left, `y` towards the back. */
interface Oval {
  x: number;
  y: number;
  width: number;
  height: number;
  /** Clockwise, in radians. */
  turn?: number;
}

/** A piece of a lung's vessel, with `z` towards the feet. */
interface Bead {
  x: number;
  y: number;
  z: number;
  radius: number;
}

/** A slice being painted. */
class Canvas {
  readonly values = new Float32Array(SIDE * SIDE).fill(Tissue.air);

  /** With `within`, it covers only what is below that value. */
  paint({ x, y, width, height, turn = 0 }: Oval, value: number, within = Infinity): void {
    const [cos, sin] = [Math.cos(turn), Math.sin(turn)];
    const reach = Math.max(width, height) / 2 + 1;
    const span = (centre: number, half: number): [number, number] => [
      Math.max(0, Math.floor(SIDE / 2 + centre - half)),
      Math.min(SIDE - 1, Math.ceil(SIDE / 2 + centre + half)),
    ];
    const [left, right] = span(x, turn ? reach : width / 2 + 1);
    const [top, bottom] = span(y, turn ? reach : height / 2 + 1);
    const edgeSharpness = Math.min(width, height) / 4;
    for (let row = top; row <= bottom; row++) {
      for (let column = left; column <= right; column++) {
        const dx = column - SIDE / 2 - x;
        const dy = row - SIDE / 2 - y;
        const along = (2 * (dx * cos + dy * sin)) / width;
        const across = (2 * (dy * cos - dx * sin)) / height;
        const cover = Math.min(1, 0.5 + (1 - along * along - across * across) * edgeSharpness);
        const under = this.values[row * SIDE + column] ?? 0;
        if (cover <= 0 || under >= within) continue;
        this.values[row * SIDE + column] = under + (value - under) * cover;
      }
    }
  }

  paintBone(oval: Oval): void {
    const CORTEX_MM = 3.6;
    this.paint(oval, Tissue.bone);
    this.paint(
      { ...oval, width: oval.width - CORTEX_MM, height: oval.height - CORTEX_MM },
      Tissue.marrow,
    );
  }
}

function circle(x: number, y: number, diameter: number): Oval {
  return { x, y, width: diameter, height: diameter };
}

function paintBody(canvas: Canvas, depth: number): void {
  canvas.paint({ x: 0, y: 124, width: 370, height: 46 }, Tissue.table);
  canvas.paint({ x: 0, y: 121, width: 364, height: 46 }, Tissue.foam);
  canvas.paint({ x: 0, y: 105, width: 384, height: 50 }, Tissue.air);
  for (const [inset, tissue] of [
    [0, Tissue.muscle],
    [3, Tissue.fat],
    [26, Tissue.muscle],
  ] as const) {
    canvas.paint({ x: 0, y: 0, width: 338 - inset, height: 232 - inset }, tissue);
    canvas.paint({ x: 0, y: 36, width: 312 - inset, height: 176 - inset }, tissue);
  }
  canvas.paint({ x: 0, y: 2, width: 288, height: 190 }, Tissue.fat);
  canvas.paint({ x: 0, y: 2, width: 282, height: 184 }, Tissue.muscle);
  canvas.paint({ x: 0, y: -22, width: 64, height: 124 }, Tissue.fat);
  const growth = 10 * depth;
  for (const side of [-1, 1]) {
    canvas.paint(
      { x: side * 72, y: 0, width: 104 + growth, height: 140 + growth, turn: -side * 0.2 },
      Tissue.lung,
    );
    canvas.paint({ x: side * 62, y: 42, width: 84 + growth, height: 72 + growth / 2 }, Tissue.lung);
    canvas.paint({ x: side * 48, y: -42, width: 78, height: 60, turn: side * 0.3 }, Tissue.lung);
  }
}

/** The heart grows towards the feet, where the airways have ended. */
function paintMediastinum(canvas: Canvas, depth: number): void {
  const size = 0.55 + 0.5 * Math.sin(depth * 2);
  const heart = (x: number, y: number, width: number, height: number): Oval => ({
    x: (16 + x) * size,
    y: -26 + y * size,
    width: width * size,
    height: height * size,
    turn: -0.55,
  });
  canvas.paint(heart(0, 0, 128, 98), Tissue.fat);
  canvas.paint(heart(0, 0, 120, 90), Tissue.muscle);
  canvas.paint(heart(25, -2, 46, 32), Tissue.blood);
  canvas.paint(heart(-4, -26, 56, 22), Tissue.blood - 40);
  canvas.paint(heart(-38, 6, 32, 42), Tissue.blood - 40);
  canvas.paint(heart(-6, 26, 44, 26), Tissue.blood);
  canvas.paint(circle(20, 34, 32), Tissue.fat);
  canvas.paint(circle(20, 34, 26), Tissue.blood);
  canvas.paint({ x: -2, y: 26, width: 14, height: 10 }, Tissue.muscle);
  for (const side of depth < 0.45 ? [-1, 1] : []) {
    canvas.paint(circle(side * (6 + 70 * depth), 14, 17 - 16 * depth), Tissue.muscle);
    canvas.paint(circle(side * (6 + 70 * depth), 14, 13 - 16 * depth), Tissue.air);
  }
}

function paintSkeleton(canvas: Canvas, depth: number): void {
  const RIBS = 6;
  canvas.paintBone({ x: 0, y: -94, width: 32, height: 12 });
  canvas.paintBone({ x: 0, y: 98, width: 8, height: 26 });
  for (const side of [-1, 1]) {
    canvas.paintBone({ x: side * 17, y: 85, width: 36, height: 11, turn: side * 0.35 });
    // Ribs slope, so each slice cuts them a little further round.
    for (let rib = 0; rib < RIBS; rib++) {
      const angle = 1.25 - ((rib + ((depth * 4) % 1)) / RIBS) * 2.4;
      const turn = side * Math.atan2(-96 * Math.cos(angle), 145 * Math.sin(angle));
      canvas.paintBone({
        x: side * 143 * Math.cos(angle),
        y: 2 + 95 * Math.sin(angle),
        width: 21,
        height: 9,
        turn,
      });
    }
  }
  canvas.paintBone({ x: 0, y: 56, width: 36, height: 32 });
  canvas.paintBone(circle(0, 78, 25));
  canvas.paint(circle(0, 78, 16), Tissue.cord);
}

/** Vessels that branch outwards from the root of each lung. */
function growVessels(random: Random): Bead[] {
  const THINNEST_MM = 0.55;
  const beads: Bead[] = [];
  const grow = (from: Bead, bearing: number, slope: number): void => {
    if (from.radius < THINNEST_MM) return;
    let bead = from;
    for (let step = random.between(4, 9) + from.radius * 5; step > 0; step--) {
      bearing += random.normal() * 0.05;
      const level = Math.cos(slope);
      bead = {
        x: bead.x + level * Math.cos(bearing),
        y: bead.y + level * Math.sin(bearing),
        z: bead.z + Math.sin(slope),
        radius: from.radius,
      };
      beads.push(bead);
    }
    for (const fork of [-1, 1]) {
      const branch = { ...bead, radius: from.radius * random.between(0.66, 0.86) };
      grow(branch, bearing + fork * random.between(0.2, 0.6), slope + random.normal() * 0.45);
    }
  };
  for (const side of [-1, 1]) {
    for (let trunk = 0; trunk < 16; trunk++) {
      const root = { x: side * 30, y: 10, z: random.between(10, 85), radius: 3 };
      grow(root, Math.PI / 2 - side * (0.4 + trunk * 0.14), random.between(-0.8, 0.8));
    }
  }
  return beads;
}

/** A scanner adds noise, and its reconstruction blurs it together with the picture. */
function scan({ values: noisy }: Canvas, random: Random): Int16Array {
  for (let at = 0; at < noisy.length; at++)
    noisy[at] = (noisy[at] ?? 0) + NOISE_HU * random.normal();
  const scanned = new Int16Array(noisy.length);
  for (let at = 0; at < noisy.length; at++) {
    const own = noisy[at] ?? 0;
    const around =
      (noisy[at - 1] ?? own) +
      (noisy[at + 1] ?? own) +
      (noisy[at - SIDE] ?? own) +
      (noisy[at + SIDE] ?? own);
    scanned[at] = Math.round((own * 2 + around) / 6);
  }
  return scanned;
}

/** Axial slices of a chest in Hounsfield units, from the head towards the feet. */
export function* chestSlices(seed: number): Generator<Int16Array> {
  const random = new Random(seed);
  const beads = growVessels(random);
  for (let slice = 0; slice < PHANTOM.slices; slice++) {
    const canvas = new Canvas();
    const depth = slice / PHANTOM.slices;
    paintBody(canvas, depth);
    const body = canvas.values.slice();
    for (const { x, y, z, radius } of beads) {
      const isInSlice = Math.abs(z - slice * PHANTOM.sliceMm) < radius + PHANTOM.sliceMm / 2;
      const isInLung =
        body[Math.round(SIDE / 2 + y) * SIDE + Math.round(SIDE / 2 + x)] === Tissue.lung;
      if (isInSlice && isInLung)
        canvas.paint(
          circle(x, y, 2 * radius),
          Math.min(Tissue.muscle, -700 + 330 * radius),
          Tissue.fat,
        );
    }
    paintMediastinum(canvas, depth);
    paintSkeleton(canvas, depth);
    yield scan(canvas, random);
  }
}
