// Lossless JPEG and JPEG-LS: docs/format/jpeg.md.
import { Reader, times } from '../readers.js';
import { item, must } from '../refusal.js';
import type { Rebuild } from './filter.js';
import { Output, imageOf, type Image } from './image.js';
import { IntervalWriter, type Ending, type Rows } from './jpeg/interval.js';
import { writeLossless } from './jpeg/lossless.js';
import { writeLs } from './jpeg/ls.js';
import { LOSSLESS_FRAME, LS_FRAME, Outline, type Scan } from './jpeg/outline.js';

interface Process {
  frameMarker: number;
  stuffedBits: number;
  dialects: number;
  /** The dialect whose values are whole samples, if it has one. */
  wholeDialect?: number;
  write(scan: Scan, dialect: number, rows: Rows, out: IntervalWriter): void;
}

function* endingsOf(recipe: Reader): Generator<Ending, undefined> {
  while (!recipe.atEnd) {
    const head = recipe.varint();
    const ending = { isCut: head % 2 === 1, padding: recipe.byte(), gap: recipe.sized() };
    for (let count = Math.floor(head / 2) + 1; count > 0; count--) yield ending;
  }
}

function* rowsOf(content: Buffer, image: Image, scan: Scan, isWhole: boolean, first: number): Rows {
  const { frame, components } = scan;
  const { sampleBytes } = image;
  const precision = Math.min(isWhole ? 16 : frame.precision, 8 * sampleBytes);
  const shift = isWhole ? 0 : scan.pointTransform;
  must(shift < precision, 'a point transform is too large');
  for (let y = first; y < Math.min(first + scan.intervalRows, frame.height); y++) {
    yield times(frame.width * components.length, (at) => {
      const pixel = y * frame.width + Math.floor(at / components.length);
      const sample = pixel * image.components + item(components, at % components.length).place;
      return (content.readUIntLE(sample * sampleBytes, sampleBytes) % 2 ** precision) >> shift;
    });
  }
}

function rebuildOf(process: Process): Rebuild {
  return (content, settings, recipe, mostBytes) => {
    must(settings.length === 5 && item(settings, 4) <= 1, 'the settings are malformed');
    const image = imageOf(content, settings, [1, 2]);
    const fields = new Reader(recipe);
    const dialect = fields.byte();
    must(dialect < process.dialects, 'a dialect is unknown');
    const outline = new Outline(fields.sized(), process.frameMarker, image);
    const endings = endingsOf(fields);
    const output = new Output(mostBytes);
    while (outline.expectsScan) {
      const { scan, lead } = outline.nextScan();
      output.add(lead);
      for (let index = 0; index * scan.intervalRows < scan.frame.height; index++) {
        if (index > 0) output.add([0xff, 0xd0 + ((index - 1) % 8)]);
        const isWhole = dialect === process.wholeDialect;
        const rows = rowsOf(content, image, scan, isWhole, index * scan.intervalRows);
        const writer = new IntervalWriter(process.stuffedBits, mostBytes);
        process.write(scan, dialect, rows, writer);
        const ending = endings.next().value;
        must(ending, 'an ending is missing');
        output.add(writer.finish(ending));
      }
    }
    must(endings.next().done, 'endings are left over');
    output.add(outline.rest);
    return output.bytes;
  };
}

export const rebuildJpegLossless = rebuildOf({
  frameMarker: LOSSLESS_FRAME,
  stuffedBits: 8,
  dialects: 7,
  wholeDialect: 3,
  write: writeLossless,
});

export const rebuildJpegLs = rebuildOf({
  frameMarker: LS_FRAME,
  stuffedBits: 1,
  dialects: 4,
  write: writeLs,
});
