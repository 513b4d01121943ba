export interface EdfSignal {
  label: string;
  unit: string;
  physical: [least: number, most: number];
  digital: [least: number, most: number];
  samplesPerRecord: number;
  /** Digital values. */
  values: ArrayLike<number>;
}

export interface EdfContents {
  signals: EdfSignal[];
  recordSeconds: number;
  /** When each record starts, in seconds. */
  onsets: number[];
  bits: 16 | 24;
}

const HEADER_BYTES = 256;
const CLOCK_SAMPLES = 16;

/** An EDF+ or BDF+ file, whose header calls it synthetic. */
export function edfFile({ signals, recordSeconds, onsets, bits }: EdfContents): Buffer {
  const format = bits === 16 ? 'EDF' : 'BDF';
  const width = bits / 8;
  const clock: EdfSignal = {
    label: `${format} Annotations`,
    unit: '',
    physical: [-1, 1],
    digital: [-(2 ** (bits - 1)), 2 ** (bits - 1) - 1],
    samplesPerRecord: CLOCK_SAMPLES,
    values: [],
  };
  const all = [...signals, clock];
  const isContinuous = onsets.every((onset, record) => onset === record * recordSeconds);
  const field = (value: string | number, length: number): string => String(value).padEnd(length);
  const column = (pick: (signal: EdfSignal) => string | number, length: number): string =>
    all.map((signal) => field(pick(signal), length)).join('');
  const header = [
    field(bits === 16 ? '0' : '\xffBIOSEMI', 8),
    field('X X X Synthetic', 80),
    field('Startdate 01-JAN-2000 X X Synthetic_data', 80),
    '01.01.0000.00.00',
    field(HEADER_BYTES * (all.length + 1), 8),
    field(`${format}+${isContinuous ? 'C' : 'D'}`, 44),
    field(onsets.length, 8),
    field(recordSeconds, 8),
    field(all.length, 4),
    column((signal) => signal.label, 16),
    column(() => '', 80),
    column((signal) => signal.unit, 8),
    column((signal) => signal.physical[0], 8),
    column((signal) => signal.physical[1], 8),
    column((signal) => signal.digital[0], 8),
    column((signal) => signal.digital[1], 8),
    column(() => '', 80),
    column((signal) => signal.samplesPerRecord, 8),
    column(() => '', 32),
  ].join('');

  const recordBytes = width * all.reduce((sum, signal) => sum + signal.samplesPerRecord, 0);
  const file = Buffer.alloc(header.length + onsets.length * recordBytes);
  let at = file.write(header, 'latin1');
  onsets.forEach((onset, record) => {
    for (const { samplesPerRecord, values } of signals) {
      for (let sample = 0; sample < samplesPerRecord; sample++) {
        at = file.writeIntLE(values[record * samplesPerRecord + sample] ?? 0, at, width);
      }
    }
    file.write(`+${onset}\x14\x14`, at, 'latin1');
    at += CLOCK_SAMPLES * width;
  });
  return file;
}
