// PackBits and DICOM's RLE: docs/format/run-length.md.
import { Reader } from '../readers.js';
import { must } from '../refusal.js';
import type { Rebuild } from './filter.js';
import { Output, imageOf } from './image.js';
import { PacketModel, bodyBytes, contentBytes, readStyle, type Style } from './packet-model.js';

function addPackets(
  output: Output,
  style: Style,
  content: Uint8Array,
  rowBytes: number,
  recipe: Reader,
): void {
  const model = new PacketModel(style, content, rowBytes);
  let distance = recipe.varint();
  for (let at = 0, header = 0; at < content.length; at += contentBytes(header)) {
    if (distance === 1) {
      header = recipe.byte();
      distance = recipe.varint();
    } else {
      header = model.predict(at, header > 128);
      distance = Math.max(distance - 1, 0);
    }
    output.add([header]);
    output.add(content.subarray(at, at + bodyBytes(header)));
  }
  must(distance === 0, 'corrections are left over');
}

function addFiller(output: Output, usualZeros: number, recipe: Reader): void {
  const code = recipe.varint();
  output.add(code === 0 ? Buffer.alloc(usualZeros) : recipe.bytes(code - 1));
}

export const rebuildPackBits: Rebuild = (content, settings, recipe, mostBytes) => {
  const [rowBytes = 0] = settings;
  must(settings.length === 1 && rowBytes > 0, 'the settings are malformed');
  const fields = new Reader(recipe);
  const output = new Output(mostBytes);
  addPackets(output, readStyle(fields), content, rowBytes, fields);
  while (!fields.atEnd) output.add([fields.byte()]);
  return output.bytes;
};

export const rebuildDicomRle: Rebuild = (content, settings, recipe, mostBytes) => {
  const { columns, rows, components, sampleBytes } = imageOf(content, settings, [1, 2, 4]);
  const count = components * sampleBytes;
  must(settings.length === 4 && count <= 15, 'the settings are malformed');
  const fields = new Reader(recipe);
  const style = readStyle(fields);
  const output = new Output(mostBytes);
  output.add(Buffer.alloc(4 + 4 * count));
  output.bytes.writeUInt32LE(count);
  addFiller(output, 64 - output.length, fields);
  let segment = 0;
  for (let component = 0; component < components; component++) {
    for (let byte = sampleBytes - 1; byte >= 0; byte--) {
      output.bytes.writeUInt32LE(output.length, 4 * ++segment);
      const plane = new Uint8Array(columns * rows).map((_, pixel) =>
        content.readUInt8(pixel * count + component * sampleBytes + byte),
      );
      addPackets(output, style, plane, columns, fields);
      addFiller(output, output.length % 2, fields);
    }
  }
  fields.finish();
  return output.bytes;
};
