import { decimal, fieldsOf } from '../reading.js';
import {
  PLAIN_VOLUME,
  millimetresIn,
  spacingOf,
  type Colour,
  type PictureFacts,
  type Turn,
  type VolumeFacts,
} from '../volume-facts.js';
import { Tag, type Directory } from './directory.js';
import { OME_HEAD_BYTES, omeImageIn, type OmeImage } from './ome.js';

const COLOURS: Colour[] = ['inverted', 'grey', 'rgb'];
const PALETTE_COLOUR = 3;
/** A resolution in inches is a printer's setting, and says nothing of the specimen. */
const CENTIMETRES = 3;
/** Turns a palette's 16-bit levels into 8-bit ones. */
const PALETTE_DIVISOR = 256;

/** Orientations 1 to 4 go clockwise round the corners where row 0 may start, and so do 5 to 8. */
function turnOf(orientation = 1): Turn | undefined {
  if (orientation < 2 || orientation > 8) return undefined;
  const corner = (orientation - 1) % 4;
  return { swapped: orientation > 4, flipX: corner === 1 || corner === 2, flipY: corner >= 2 };
}

function paletteOf(directory: Directory, bits: number): number[] | undefined {
  const levels = directory(Tag.palette);
  if (levels.length !== 3 * 2 ** bits) return undefined;
  // Some writers store 8-bit levels.
  const isNarrow = levels.every((level) => level < PALETTE_DIVISOR);
  return isNarrow ? levels : levels.map((level) => Math.floor(level / PALETTE_DIVISOR));
}

function pageFacts(directory: Directory, imageJ: Map<string, string>): PictureFacts {
  const first = (tag: number): number | undefined => directory(tag, 1)[0];
  const [photometric = 1, bits = 0] = [first(Tag.photometric), first(Tag.bits)];
  const statedUnit = first(Tag.resolutionUnit) === CENTIMETRES ? 'cm' : '';
  const unit = millimetresIn(imageJ.get('unit') ?? statedUnit);
  const stepOf = (tag: number): number => unit / (first(tag) ?? NaN);
  return {
    scale: PLAIN_VOLUME.scale,
    colour: COLOURS[photometric] ?? 'grey',
    turn: turnOf(first(Tag.orientation)),
    palette: photometric === PALETTE_COLOUR ? paletteOf(directory, bits) : undefined,
    spacing: spacingOf(stepOf(Tag.resolutionAcross), stepOf(Tag.resolutionDown)),
    sliceSpacing: spacingOf(decimal(imageJ.get('spacing')) * unit, 1)?.[0],
  };
}

function omeImageOf(pages: (() => Directory)[], description: string): OmeImage | undefined {
  const directory = /<(\w+:)?OME\s/.test(description) && pages[0]?.();
  if (!directory) return undefined;
  const xml = Buffer.from(directory(Tag.description, OME_HEAD_BYTES)).toString();
  return omeImageIn(xml, pages.length, directory(Tag.components, 1)[0] ?? 1);
}

/** ImageJ's description names the unit, and orders a hyperstack by channel, slice and time. */
export function tiffFacts(
  pages: (() => Directory)[],
  description: string,
  planes: number,
): VolumeFacts {
  const imageJ = fieldsOf(description.startsWith('ImageJ=') ? description : '', '=');
  const sizeOf = (axis: string): number => Math.trunc(decimal(imageJ.get(axis))) || 1;
  const [stride, slices, times] = [sizeOf('channels'), sizeOf('slices'), sizeOf('frames')];
  const isHyperstack = stride > 0 && slices > 0 && stride * slices * times === sizeOf('images');
  const ome = omeImageOf(pages, description);
  const picture = (index: number): PictureFacts => ({
    ...pageFacts((pages[index] ?? pages[0])?.() ?? (() => []), imageJ),
    ...ome?.geometry,
  });
  return {
    ...picture(0),
    kind: 'volume',
    planes,
    picture: pages.length > 1 ? picture : undefined,
    stacking: isHyperstack && stride * times > 1 ? { slices, stride } : ome?.stacking,
  };
}
