// Intan's files with their samples after the header: blocks that each hold a stretch of every channel.
import type { ByteSource } from '../../../layout/byte-source.js';
import { sampleType, type Reading, type Recogniser } from '../../reading.js';
import { readStamped, stampWords, type Field } from '../stamped.js';
import { familyOf, readIntanHeader, scaleOfSignal, wordsOf, type Signal } from './header.js';

const ORDER_IN_BLOCK: Signal[] = [
  ...(['amplifier', 'dc', 'stimulation', 'auxiliary', 'supply', 'temperature'] as const),
  ...(['analogIn', 'analogOut', 'digitalIn', 'digitalOut'] as const),
];

/** Auxiliary inputs are sampled at this fraction of the amplifiers' rate. */
export const AUXILIARY_PERIOD = 4;

function samplesInBlock(signal: Signal, blockSamples: number): number {
  if (signal === 'supply' || signal === 'temperature') return 1;
  return signal === 'auxiliary' ? blockSamples / AUXILIARY_PERIOD : blockSamples;
}

function readIntan(source: ByteSource): Reading {
  const header = readIntanHeader(source);
  const { family, bytes, rate, blockSamples } = header;
  // The samples lie in `.dat` files beside such a file.
  if (bytes === source.size) return { kind: 'other', format: `Intan ${family} header` };
  const signals = ORDER_IN_BLOCK.flatMap((signal) => {
    const scale = scaleOfSignal(header, signal);
    const samples = samplesInBlock(signal, blockSamples);
    return wordsOf(header, signal).map(({ name }): Field => ({ name, ...scale, samples }));
  });
  return readStamped(source, {
    offset: bytes,
    sample: sampleType('unsigned', 16),
    // A block starts with the 32-bit number of each of its samples.
    fields: [...stampWords(2 * blockSamples), ...signals],
    recordSeconds: blockSamples / rate,
    secondsOf: (stamp) => stamp.readInt32LE() / rate,
  });
}

export const recogniseIntan: Recogniser = (head, probe) => {
  const family = familyOf(head);
  return family && { kind: 'recording', format: `Intan ${family}`, read: () => readIntan(probe) };
};
