import { edfFile, type EdfSignal } from './edf-file.js';
import { Random } from './random.js';

const RATE = 256;
const SECONDS = 180;
const LENGTH = RATE * SECONDS;
const DIGITAL_LIMIT = 32_000;
const MICROVOLTS_PER_STEP = 0.25;

/** On the scalp seen from above: `x` runs from the left ear to the right, `y` from back to front. */
type Place = readonly [x: number, y: number];

/** The 10-20 system. */
const ELECTRODES: Record<string, Place> = {
  Fp1: [-0.31, 0.95],
  Fp2: [0.31, 0.95],
  F7: [-0.81, 0.59],
  F3: [-0.4, 0.52],
  Fz: [0, 0.5],
  F4: [0.4, 0.52],
  F8: [0.81, 0.59],
  T7: [-1, 0],
  C3: [-0.5, 0],
  Cz: [0, 0],
  C4: [0.5, 0],
  T8: [1, 0],
  P7: [-0.81, -0.59],
  P3: [-0.4, -0.52],
  Pz: [0, -0.5],
  P4: [0.4, -0.52],
  P8: [0.81, -0.59],
  O1: [-0.31, -0.95],
  O2: [0.31, -0.95],
};

/** Activity at one place, in microvolts. It fades over `reach` on its way to an electrode. */
interface Source {
  place: Place;
  reach: number;
  wave: Float32Array;
}

function waveOf(valueAt: (seconds: number) => number): Float32Array {
  const wave = new Float32Array(LENGTH);
  for (let index = 0; index < LENGTH; index++) wave[index] = valueAt(index / RATE);
  return wave;
}

/** Noise of deviation 1 that wanders no faster than `hertz`. */
function drift(random: Random, hertz: number): () => number {
  const memory = Math.exp((-2 * Math.PI * hertz) / RATE);
  const push = Math.sqrt(1 - memory * memory);
  let value = 0;
  return () => (value = value * memory + push * random.normal());
}

/** Drifts a few octaves apart add up to a 1/f spectrum, which the amplifier's filter then ends. */
function background(random: Random, microvolts: number): Float32Array {
  const [slow, middle, fast] = [drift(random, 0.6), drift(random, 3.5), drift(random, 18)];
  let [once, twice] = [0, 0];
  return waveOf(() => {
    once += (slow() + middle() + 0.8 * fast() - once) / 2;
    twice += (once - twice) / 2;
    return twice * microvolts;
  });
}

/** A rhythm that comes in bursts. */
function rhythm(random: Random, hertz: number, microvolts: number): Float32Array {
  const [strength, detuning] = [drift(random, 0.25), drift(random, 1)];
  let [phase, envelope] = [0, 0];
  return waveOf(() => {
    phase += (2 * Math.PI * (hertz + 0.6 * detuning())) / RATE;
    envelope += ((Math.max(0.1, 0.7 + 0.8 * strength()) - envelope) * 6) / RATE;
    return Math.sin(phase) * envelope * microvolts;
  });
}

function bump(seconds: number, centre: number, width: number): number {
  return Math.exp(-(((seconds - centre) / width) ** 2));
}

/** A shape that recurs after random pauses. */
function recurring(
  random: Random,
  [shortest, longest]: [number, number],
  shape: (seconds: number) => number,
): Float32Array {
  let [last, next] = [-Infinity, shortest];
  return waveOf((seconds) => {
    if (seconds >= next) [last, next] = [next, next + random.between(shortest, longest)];
    return shape(seconds - last);
  });
}

function blink(seconds: number): number {
  return (
    150 * bump(seconds, 0.2, 0.08) + 50 * bump(seconds, 0.3, 0.11) - 20 * bump(seconds, 0.6, 0.25)
  );
}

/** The P wave, the QRS complex and the T wave. */
function heartbeat(seconds: number): number {
  const qrs =
    900 * bump(seconds, 0.25, 0.012) -
    110 * bump(seconds, 0.225, 0.01) -
    210 * bump(seconds, 0.278, 0.012);
  return 90 * bump(seconds, 0.1, 0.035) + qrs + 220 * bump(seconds, 0.5, 0.06);
}

function digitise(label: string, microvolts: Float32Array, random: Random): EdfSignal {
  const AMPLIFIER_NOISE = 0.35;
  const physicalLimit = DIGITAL_LIMIT * MICROVOLTS_PER_STEP;
  return {
    label,
    unit: 'uV',
    physical: [-physicalLimit, physicalLimit],
    digital: [-DIGITAL_LIMIT, DIGITAL_LIMIT],
    samplesPerRecord: RATE,
    values: microvolts.map((value) =>
      Math.round((value + AMPLIFIER_NOISE * random.normal()) / MICROVOLTS_PER_STEP),
    ),
  };
}

function heardAt([x, y]: Place, sources: Source[]): Float32Array {
  const sum = new Float32Array(LENGTH);
  for (const { place, reach, wave } of sources) {
    const weight = Math.exp(-((Math.hypot(x - place[0], y - place[1]) / reach) ** 2));
    if (weight < 0.01) continue;
    for (let at = 0; at < LENGTH; at++) sum[at] = (sum[at] ?? 0) + weight * (wave[at] ?? 0);
  }
  return sum;
}

/** Three minutes of resting EEG with an ECG lead, as an EDF+ file. */
export function syntheticEeg(seed: number): Buffer {
  const random = new Random(seed);
  const sources: Source[] = [
    ...Object.values(ELECTRODES).map((place) => ({
      place,
      reach: 0.5,
      wave: background(random, 4.5),
    })),
    { place: [0, 0], reach: 2, wave: background(random, 3) },
    { place: [-0.25, -0.9], reach: 0.75, wave: rhythm(random, 10, 20) },
    { place: [0.25, -0.9], reach: 0.75, wave: rhythm(random, 10.2, 18) },
    { place: [0, 0.3], reach: 0.9, wave: rhythm(random, 20, 3) },
    { place: [0, 1.15], reach: 0.62, wave: recurring(random, [2, 6], blink) },
  ];
  const signals = Object.entries(ELECTRODES).map(([name, place]) =>
    digitise(name, heardAt(place, sources), random),
  );
  signals.push(
    digitise(
      'ECG',
      recurring(random, [0.82, 0.92], (at) => heartbeat(at) / 8),
      random,
    ),
  );
  const onsets = Array.from({ length: SECONDS }, (_, second) => second);
  return edfFile({ signals, recordSeconds: 1, onsets, bits: 16 });
}
