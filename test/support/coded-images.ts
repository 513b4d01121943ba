/** Small images, DCMTK's codings of them, and checks for the filters that unwrap those. */
import { execFileSync } from 'node:child_process';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { expect } from 'vitest';
import type { Filter } from '../../src/engine/wrappers/filter.js';
import type { Rebuild } from '../../src/receiver/filters/filter.js';
import { noise, scratchFolder } from './files.js';
import { smallDicom } from './format-files.js';
import './seed.js';

const MOST_BYTES = 1024 * 1024;
const PIXEL_DATA = Buffer.from([0xe0, 0x7f, 0x10, 0x00]);

export interface Picture {
  columns: number;
  rows: number;
  components: number;
  sampleBytes: number;
  bits: number;
  signed: number;
  content: Buffer;
}

/** Bands of slopes, flats with specks, and noise over the whole range. */
export function picture(choices: Partial<Omit<Picture, 'content'>> = {}): Picture {
  const { columns = 37, rows = 12, components = 1, bits = 16, signed = 0 } = choices;
  const { sampleBytes = Math.ceil(bits / 8) } = choices;
  const content = Buffer.alloc(columns * rows * components * sampleBytes);
  const random = noise(4 * content.length, bits);
  for (let at = 0; at < content.length / sampleBytes; at++) {
    const pixel = Math.floor(at / components);
    const [x, y, chance] = [
      pixel % columns,
      Math.floor(pixel / columns),
      random.readUInt32LE(4 * at),
    ];
    const bands = [
      x + y + (chance % 3),
      chance % 29 ? 1 : chance >>> 8,
      chance,
      (x % 2) * 2 ** (bits - 1),
    ];
    const value = bands[Math.floor(y / 3) % 4]! % 2 ** bits;
    const extension = signed && value >= 2 ** (bits - 1) ? 256 ** sampleBytes - 2 ** bits : 0;
    content.writeUIntLE(value + extension, at * sampleBytes, sampleBytes);
  }
  return { columns, rows, components, sampleBytes, bits, signed, content };
}

/** The frame that a DCMTK command such as `dcmcjpeg +e1` makes of an image. */
export function dcmtkFrame(command: string, image: Picture): Buffer {
  const [bare, coded] = ['bare', 'coded'].map((name) => join(scratchFolder(), name)) as [
    string,
    string,
  ];
  const file = smallDicom([
    [0x0008_0016, 'UI', '1.2.840.10008.5.1.4.1.1.7'],
    [0x0008_0018, 'UI', '2.25.8'],
    [0x0028_0002, 'US', image.components],
    [0x0028_0004, 'CS', image.components === 1 ? 'MONOCHROME2' : 'RGB'],
    [0x0028_0006, 'US', 0],
    [0x0028_0010, 'US', image.rows],
    [0x0028_0011, 'US', image.columns],
    [0x0028_0100, 'US', 8 * image.sampleBytes],
    [0x0028_0101, 'US', image.bits],
    [0x0028_0102, 'US', image.bits - 1],
    [0x0028_0103, 'US', image.signed],
    [0x7fe0_0010, 'OW', image.content],
  ]);
  writeFileSync(bare, file);
  const [program, ...flags] = command.split(' ');
  execFileSync(program!, [...flags, '-ot', bare, coded]);
  const result = readFileSync(coded);
  // The element's header and an empty offset table come before the frame's item.
  const item = result.indexOf(PIXEL_DATA) + 20;
  return result.subarray(item + 8, item + 8 + result.readUInt32LE(item + 4));
}

function attempt(make: () => Uint8Array): string {
  try {
    return Buffer.from(make()).toString('hex');
  } catch {
    return 'refused';
  }
}

/** A filter together with the receiver's rebuild for it. */
export class FilterPair {
  constructor(
    readonly filter: Filter,
    private readonly receive: Rebuild,
  ) {}

  /** Unwraps a chunk, and expects both decoders to rebuild it. */
  roundTrip(stored: Buffer, settings: number[], earlier?: Uint8Array) {
    const unwrapped = this.filter.unwrap(stored, settings, MOST_BYTES, earlier);
    const [content, recipe] = [Buffer.from(unwrapped.content), Buffer.from(unwrapped.recipe)];
    expect(this.rebuilt(content, settings, recipe, stored.length)?.equals(stored)).toBe(true);
    return { content, recipe };
  }

  /** Expects both decoders to give the same chunk, or both to refuse. */
  rebuilt(content: Buffer, settings: number[], recipe: Buffer, mostBytes = MOST_BYTES) {
    const own = attempt(() => this.filter.rebuild(content, settings, recipe, mostBytes));
    expect(attempt(() => this.receive(content, settings, recipe, mostBytes))).toBe(own);
    return own === 'refused' ? undefined : Buffer.from(own, 'hex');
  }

  /** Harms a chunk, which must be refused or rebuilt, and its recipe, on which the decoders must agree. */
  survivesHarm(stored: Buffer, settings: number[]) {
    const { content, recipe } = this.roundTrip(stored, settings);
    expect(this.rebuilt(content, settings, recipe, stored.length - 1)).toBeUndefined();
    expect(() => this.filter.unwrap(stored, settings, content.length - 1)).toThrow('more than');
    const harmed = (bytes: Buffer) =>
      fc
        .tuple(fc.nat(bytes.length - 1), fc.nat(255), fc.nat(5))
        .map(([at, value, kind]) =>
          kind === 0 ? bytes.subarray(0, at) : Buffer.from(bytes).fill(value, at, at + 1),
        );
    const property = fc.property(harmed(stored), harmed(recipe), (chunk, otherRecipe) => {
      if (attempt(() => this.filter.decode(chunk, settings, MOST_BYTES)) !== 'refused')
        this.roundTrip(chunk, settings);
      this.rebuilt(content, settings, otherRecipe);
    });
    fc.assert(property, { numRuns: 200 });
  }
}
