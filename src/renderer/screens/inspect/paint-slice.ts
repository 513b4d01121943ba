import type { ShownSlice } from '../../../contract/inspect.js';
import type { Point, Size } from './geometry.js';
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

/** What all three panes look at. */
export interface Camera {
  zoom: number;
  /** The point of the picture at the pane's middle, in fractions of its width and height. */
  centre: Point;
}

/** Where the picture lies in a pane. */
export function placeOf(slice: ShownSlice, pane: Size, { zoom, centre }: Camera): Point & Size {
  const [across, down] = slice.spacing ?? [1, 1];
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

function fewDifferences({ differs, width }: ShownSlice): Point[] {
  const points: Point[] = [];
  for (let at = differs?.indexOf(1) ?? -1; differs && at >= 0; at = differs.indexOf(1, at + 1)) {
    if (points.push({ x: at % width, y: Math.floor(at / width) }) > MOST_RINGS) return [];
  }
  return points;
}

export interface SliceScene {
  slice: ShownSlice;
  pictures: Record<Side, OffscreenCanvas | null>;
  camera: Camera;
  /** The pixel whose values are read out. */
  cursor: Point | null;
  font: string;
}

export function paintSlice(
  context: CanvasRenderingContext2D,
  pane: Size,
  side: Side,
  scene: SliceScene,
): void {
  const { slice, cursor } = scene;
  const picture = scene.pictures[side];
  const place = placeOf(slice, pane, scene.camera);
  context.fillStyle = BACKGROUND;
  context.fillRect(0, 0, pane.width, pane.height);
  if (side === 'difference') {
    context.fillStyle = SAME;
    context.fillRect(place.x, place.y, place.width, place.height);
  }
  context.imageSmoothingEnabled = place.width < 3 * slice.width;
  if (picture) context.drawImage(picture, place.x, place.y, place.width, place.height);

  const ring = ({ x, y }: Point, radius: number, colour: string): void => {
    context.strokeStyle = colour;
    context.beginPath();
    context.arc(
      place.x + ((x + 0.5) * place.width) / slice.width,
      place.y + ((y + 0.5) * place.height) / slice.height,
      Math.max(radius, place.width / slice.width),
      0,
      2 * Math.PI,
    );
    context.stroke();
  };
  context.lineWidth = 1.5;
  for (const point of fewDifferences(slice)) ring(point, RING_RADIUS, DIFFERENCE);
  if (cursor) ring(cursor, RING_RADIUS / 2, CURSOR);

  if (!slice.edges) return;
  context.font = `600 12px ${scene.font}`;
  context.textAlign = 'center';
  context.textBaseline = 'middle';
  context.fillStyle = LABEL;
  context.strokeStyle = BACKGROUND;
  context.lineWidth = 3;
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
    context.strokeText(text, x, y);
    context.fillText(text, x, y);
  }
}
