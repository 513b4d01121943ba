// The marker segments of a recipe's outline: docs/format/jpeg.md.
import { Reader, sum, times } from '../../readers.js';
import { item, must } from '../../refusal.js';
import type { Image } from '../image.js';

export const LOSSLESS_FRAME = 0xc3;
export const LS_FRAME = 0xf7;

export interface Frame {
  precision: number;
  width: number;
  height: number;
  ids: number[];
  sampling: number;
}

export interface Scan {
  frame: Frame;
  /** Each one's place in a pixel, and its table's counts and symbols. */
  components: { place: number; table?: Buffer }[];
  selection: number;
  interleaving: number;
  pointTransform: number;
  intervalRows: number;
  /** MAXVAL, T1, T2, T3 and RESET. */
  presets: number[];
  colourTransform: number;
}

const word = (reader: Reader): number => reader.bytes(2).readUInt16BE();

export class Outline {
  private at = 0;
  private frame?: Frame;
  private readonly uncoded: Set<number>;
  private readonly tables = new Map<number, Buffer>();
  private restartInterval = 0;
  private presets = [0, 0, 0, 0, 0];
  private colourTransform = 0;

  constructor(
    private readonly bytes: Buffer,
    private readonly frameMarker: number,
    private readonly image: Image,
  ) {
    must(bytes.readUInt16BE() === 0xffd8, 'an outline is not JPEG');
    this.uncoded = new Set(times(image.components, (place) => place));
  }

  get expectsScan(): boolean {
    return this.uncoded.size > 0;
  }

  get rest(): Buffer {
    return this.bytes.subarray(this.at);
  }

  /** The next scan, and the bytes that lead up to its data. */
  nextScan(): { scan: Scan; lead: Buffer } {
    const start = this.at;
    for (;;) {
      const marker = this.nextMarker();
      const length = this.bytes.readUInt16BE(this.at);
      must(length >= 2 && this.at + length <= this.bytes.length, 'a segment is malformed');
      const body = this.bytes.subarray(this.at + 2, this.at + length);
      this.at += length;
      if (marker === 0xda)
        return { scan: this.readScan(new Reader(body)), lead: this.bytes.subarray(start, this.at) };
      this.readSegment(marker, body);
    }
  }

  private nextMarker(): number {
    for (; ; this.at++) {
      const code = item(this.bytes, this.at + 1);
      const hasSegment = code >= 0xc0 && code < 0xff && (code < 0xd0 || code > 0xd8);
      if (this.bytes[this.at] !== 0xff || !hasSegment) continue;
      must(code !== 0xd9, 'a scan is missing');
      this.at += 2;
      return code;
    }
  }

  private readSegment(marker: number, body: Buffer): void {
    const fields = new Reader(body);
    if (marker === 0xc4) {
      for (let at = 0; at + 16 < body.length;) {
        const length = 16 + sum([...body.subarray(at + 1, at + 17)]);
        this.tables.set(fields.byte(), fields.bytes(length));
        at += 1 + length;
      }
    } else if ((marker <= 0xcf && marker !== 0xcc) || marker === LS_FRAME) {
      must(marker === this.frameMarker && !this.frame, 'a frame header is out of place');
      this.frame = this.readFrame(fields);
    } else if (marker === 0xdd) {
      must(body.length >= 2 && body.length <= 4, 'a restart interval is malformed');
      this.restartInterval = body.readUIntBE(0, body.length);
    } else if (marker === 0xf8 && fields.byte() === 1) {
      this.presets = times(5, () => word(fields));
    } else if (marker === 0xe8 && body.length === 5 && body.toString('latin1', 0, 4) === 'mrfx') {
      this.colourTransform = item(body, 4);
    }
  }

  private readFrame(fields: Reader): Frame {
    const { columns, rows, components } = this.image;
    const [precision, height, width] = [fields.byte(), word(fields) || rows, word(fields)];
    must(precision >= 2 && precision <= 16, 'a precision is out of range');
    must(
      fields.byte() === components && width * height === columns * rows,
      'a frame has the wrong size',
    );
    const entries = times(components, () => fields.bytes(3));
    const sampling = item(item(entries, 0), 1);
    must(
      entries.every((entry) => entry[1] === sampling),
      'a frame is subsampled',
    );
    return { precision, width, height, sampling, ids: entries.map((entry) => item(entry, 0)) };
  }

  private readScan(fields: Reader): Scan {
    const { frame, presets, colourTransform } = this;
    const count = fields.byte();
    must(frame && count > 0 && (count === 1 || frame.sampling === 0x11), 'a scan is malformed');
    const components = times(count, () => {
      const id = fields.byte();
      const uncoded = [...this.uncoded];
      const place = uncoded.find((each) => frame.ids[each] === id) ?? item(uncoded, 0);
      this.uncoded.delete(place);
      return { place, table: this.tables.get(fields.byte() >> 4) };
    });
    const rows = this.restartInterval / (this.frameMarker === LS_FRAME ? 1 : frame.width);
    const intervalRows = Math.min(rows || frame.height, frame.height);
    must(Number.isInteger(intervalRows), 'a restart lies within a row');
    return {
      frame,
      components,
      selection: fields.byte(),
      interleaving: fields.byte(),
      pointTransform: fields.byte() & 15,
      intervalRows,
      presets,
      colourTransform,
    };
  }
}
