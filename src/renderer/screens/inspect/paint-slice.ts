import type { ShownSlice } from '../../../contract/inspect.js';
import { roughly } from '../../lib/format.js';
import { type Point, roundStep, type Size } from './geometry.js';
import type { Side } from './sides.js';

// Scans are read on black, in either theme.
const BACKGROUND = '#000';
const LABEL = '#c5d0d9';
const CURSOR = '#5cc1e2';
const DIFFERENCE = '#ff5f52';
const SAME = '#161c22';
/** So few pixels would be lost in the picture, so each gets a ring. */
const MOST_RINGS = 200;
const RING_RADIUS = 9;
const EDGE_MARGIN = 11;
const LEAST_BAR_PIXELS = 48;
const CROSSHAIR_GAP = 5;
const CROSSHAIR_ARM = 12;

/** What all three panes look at. */
export interface Camera {
  zoom: number;
  /** The point of the picture at the pane's middle, in fractions of its width and height. */
  centre: Point;
}

/** Where a whole section lies in a pane. */
export function placeOf(
  { whole: slice, spacing }: ShownSlice,
  pane: Size,
  { zoom, centre }: Camera,
): Point & Size {
  const [across, down] = spacing ?? [1, 1];
  const fit = Math.min(pane.width / (slice.width * across), pane.height / (slice.height * down));
  const width = slice.width * across * fit * zoom;
  const height = slice.height * down * fit * zoom;
  return {
    x: pane.width / 2 - centre.x * width,
    y: pane.height / 2 - centre.y * height,
    width,
    height,
  };
}

/** The middles of the pixels that differ, at full size, if they are few. */
function fewDifferences({ differs, width, step, area }: ShownSlice): Point[] {
  const points: Point[] = [];
  for (let at = differs?.indexOf(1) ?? -1; differs && at >= 0; at = differs.indexOf(1, at + 1)) {
    const [x, y] = [(at % width) + 0.5, Math.floor(at / width) + 0.5];
    if (points.push({ x: area.x + x * step, y: area.y + y * step }) > MOST_RINGS) return [];
  }
  return points;
}

/** Part of a section, and its picture for each pane. */
export interface Layer {
  slice: ShownSlice;
  pictures: Record<Side, OffscreenCanvas | null>;
  /** The slice's pixels that one of the difference's picture stands for, each way. */
  cell: number;
}

export interface SliceScene {
  whole: Layer;
  /** What is in view of a section that is thinned, in more detail. */
  detail: Layer | null;
  camera: Camera;
  /** The marked pixel, at full size. */
  cursor: Point | null;
  font: string;
}

function paintLayer(
  context: CanvasRenderingContext2D,
  side: Side,
  { slice, pictures, cell }: Layer,
): void {
  const { area, step } = slice;
  const picture = pictures[side];
  context.save();
  context.beginPath();
  context.rect(area.x, area.y, area.width, area.height);
  context.clip();
  context.fillStyle = side === 'difference' ? SAME : BACKGROUND;
  context.fill();
  const reach = side === 'difference' ? step * cell : step;
  context.imageSmoothingEnabled = side !== 'difference' && context.getTransform().a * step < 3;
  if (picture)
    context.drawImage(picture, area.x, area.y, picture.width * reach, picture.height * reach);
  context.restore();
}

function outlinedText(context: CanvasRenderingContext2D, text: string, x: number, y: number): void {
  context.strokeText(text, x, y);
  context.fillText(text, x, y);
}

function paintScaleBar(
  context: CanvasRenderingContext2D,
  pane: Size,
  pixelsPerMillimetre: number,
): void {
  const length = roundStep(LEAST_BAR_PIXELS / pixelsPerMillimetre);
  const [width, y] = [length * pixelsPerMillimetre, pane.height - EDGE_MARGIN];
  context.strokeRect(EDGE_MARGIN, y, width, 2);
  context.fillRect(EDGE_MARGIN, y, width, 2);
  outlinedText(context, lengthLabel([length]), EDGE_MARGIN + width / 2, y - 9);
}

/** Lengths that are given in millimetres, in a unit that suits them. */
export function lengthLabel(lengths: number[]): string {
  const longest = Math.max(...lengths);
  const [scale, unit] = longest >= 0.1 ? [1, 'mm'] : longest >= 1e-4 ? [1e3, 'µm'] : [1e6, 'nm'];
  return `${lengths.map((length) => roughly(length * scale)).join(' × ')} ${unit}`;
}

/** A point that is given towards the left, back and head, by the letter of each way that it lies. */
export function positionLabel(position: number[]): string {
  const parts = ['RL', 'AP', 'IS'].map((ends, axis) => {
    const length = position[axis] ?? 0;
    return `${ends.charAt(Number(length >= 0))} ${Math.abs(length).toFixed(1)}`;
  });
  return `${parts.join(', ')} mm`;
}

export function paintSlice(
  context: CanvasRenderingContext2D,
  pane: Size,
  side: Side,
  scene: SliceScene,
): void {
  const { whole, detail, cursor } = scene;
  const { slice } = whole;
  const place = placeOf(slice, pane, scene.camera);
  const scale = { x: place.width / slice.whole.width, y: place.height / slice.whole.height };
  context.fillStyle = BACKGROUND;
  context.fillRect(0, 0, pane.width, pane.height);
  context.save();
  context.transform(scale.x, 0, 0, scale.y, place.x, place.y);
  for (const layer of detail ? [whole, detail] : [whole]) paintLayer(context, side, layer);
  context.restore();

  const onPane = ({ x, y }: Point): [number, number] => [
    place.x + x * scale.x,
    place.y + y * scale.y,
  ];
  context.lineWidth = 1.5;
  context.strokeStyle = DIFFERENCE;
  for (const point of fewDifferences((detail ?? whole).slice)) {
    context.beginPath();
    context.arc(...onPane(point), Math.max(RING_RADIUS, scale.x, scale.y), 0, 2 * Math.PI);
    context.stroke();
  }
  if (cursor) {
    const [x, y] = onPane({ x: cursor.x + 0.5, y: cursor.y + 0.5 });
    const gap = Math.max(CROSSHAIR_GAP, scale.x / 2);
    context.strokeStyle = CURSOR;
    context.beginPath();
    for (const [dx, dy] of [
      [1, 0],
      [-1, 0],
      [0, 1],
      [0, -1],
    ] as const) {
      context.moveTo(x + dx * gap, y + dy * gap);
      context.lineTo(x + dx * (gap + CROSSHAIR_ARM), y + dy * (gap + CROSSHAIR_ARM));
    }
    context.stroke();
  }

  context.font = `600 12px ${scene.font}`;
  context.textAlign = 'center';
  context.textBaseline = 'middle';
  context.fillStyle = LABEL;
  context.strokeStyle = BACKGROUND;
  context.lineWidth = 3;
  if (slice.spacing && slice.isToScale) paintScaleBar(context, pane, scale.x / slice.spacing[0]);
  if (!slice.edges) return;
  for (const [text, x, y] of [
    [slice.edges.left, EDGE_MARGIN, pane.height / 2],
    [slice.edges.right, pane.width - EDGE_MARGIN, pane.height / 2],
    [slice.edges.top, pane.width / 2, Math.max(0, place.y) + EDGE_MARGIN],
    [
      slice.edges.bottom,
      pane.width / 2,
      Math.min(pane.height, place.y + place.height) - EDGE_MARGIN,
    ],
  ] as const) {
    outlinedText(context, text, x, y);
  }
}
