// docs/format/gpx.md
import { Reader, times, unzigzag } from '../readers.js';
import { item, must } from '../refusal.js';
import { LANES, Stream, readModel, type Model } from './lanes.js';
import type { Step } from './step.js';

const [HIGH_FIRST, RESIDUAL] = [1, 2];
const BYTE_VALUES = 256;
const CHUNK_WORDS = [4096, 32_768];

interface Bank {
  model: Model;
  stream: Stream;
}

/** Fills each chunk from its first word. */
function decodeGroup(chunks: Uint16Array[], representation: number, high: Bank, low: Bank): void {
  const lanes = chunks.map((words, number) => {
    const word = item(words, 0);
    const start = representation === RESIDUAL ? 0 : word;
    return { number, words, word, high: start >> 8, low: start & 0xff };
  });
  for (let place = 1; place < item(chunks, 0).length; place++) {
    // Only the last chunk can be short.
    if (place === lanes.at(-1)?.words.length) lanes.pop();
    for (const lane of lanes) lane.high = high.stream.symbol(lane.number, high.model[lane.high]);
    for (const lane of lanes) {
      const row = representation === HIGH_FIRST ? lane.high : lane.low;
      lane.low = low.stream.symbol(lane.number, low.model[row]);
      const value = BYTE_VALUES * lane.high + lane.low;
      lane.word = representation === RESIDUAL ? (lane.word + unzigzag(value)) & 0xffff : value;
      lane.words[place] = lane.word;
    }
  }
  high.stream.finish();
  low.stream.finish();
}

export function gpx({ body, size }: Step): Buffer {
  const reader = new Reader(body);
  const representation = reader.bits(2);
  const streamsInGroup = 1 + reader.bits(1);
  const chunkWords = item(CHUNK_WORDS, reader.bits(1));
  const bigEndian = reader.bits(1) === 1;
  reader.skipPadding();
  must(representation <= RESIDUAL, 'there is no such representation');

  const oddByte = reader.bytes(size % 2);
  const words = new Uint16Array(Math.floor(size / 2));
  const chunks = times(Math.ceil(words.length / chunkWords), (index) => {
    const chunk = words.subarray(index * chunkWords, (index + 1) * chunkWords);
    chunk[0] = bigEndian ? reader.bytes(2).readUInt16BE() : reader.bits(16);
    return chunk;
  });
  const highModel = readModel(reader, BYTE_VALUES, BYTE_VALUES);
  const lowModel = readModel(reader, BYTE_VALUES, BYTE_VALUES);
  const directory = times(Math.ceil(chunks.length / LANES), () =>
    times(streamsInGroup, () => reader.varint()),
  );
  for (const [group, lengths] of directory.entries()) {
    const own = chunks.slice(group * LANES, (group + 1) * LANES);
    const streams = lengths.map((length) => new Stream(reader.bytes(2 * length), own.length));
    const high = { model: highModel, stream: item(streams, 0) };
    const low = { model: lowModel, stream: item(streams, streamsInGroup - 1) };
    decodeGroup(own, representation, high, low);
  }
  reader.finish();

  const output = Buffer.alloc(size);
  words.forEach((word, index) => output.writeUInt16LE(word, 2 * index));
  if (bigEndian) output.subarray(0, 2 * words.length).swap16();
  output.set(oddByte, 2 * words.length);
  return output;
}
