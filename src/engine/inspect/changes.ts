// Says in sentences how an original's header differs from the archive's copy.
import { isDeepStrictEqual } from 'node:util';
import { counted } from '../base/wording.js';
import type { Clock, RecordingFacts } from '../formats/recording-facts.js';
import type { Scale } from '../formats/scale.js';
import type { PictureFacts } from '../formats/volume-facts.js';
import type { Side } from './file-pair.js';

const SHORT_DIGITS = 6;

type Writer<Value> = (value: Value, number: (value: number) => string) => string;

/** Nothing if the two are the same. Numbers get all their digits where a few would not tell them apart. */
export function* contrast<Value>(
  what: string,
  restored: Value,
  original: Value,
  write: Writer<NonNullable<Value>>,
): Generator<string> {
  if (isDeepStrictEqual(restored, original)) return;
  for (const digits of [SHORT_DIGITS, undefined]) {
    const number = (value: number): string => String(Number(value.toPrecision(digits)));
    const [ours, theirs] = [restored, original].map((value) =>
      value === undefined || value === null ? 'not stated' : write(value, number),
    );
    if (ours === theirs) continue;
    yield `${what} is ${theirs} in the original, and ${ours} in the archive.`;
    return;
  }
}

export const quoted = (text: string): string => `“${text}”`;

const writeScale: Writer<Scale> = ({ slope, intercept, unit }, number) => {
  const offset =
    intercept === 0 ? '' : ` ${intercept < 0 ? '−' : '+'} ${number(Math.abs(intercept))}`;
  return `${number(slope)} × stored${offset} ${unit}`.trim();
};

const writeList: Writer<number[]> = (values, number) => `(${values.map(number).join(', ')})`;

const writeClock: Writer<Clock> = ({ date, seconds }) =>
  `${date ?? ''} ${new Date(seconds * 1000).toISOString().slice(11, 23).replace(/\.0+$/, '')}`.trim();

function scaleIn({ slope, intercept, unit }: Scale): Scale {
  return { slope, intercept, unit };
}

function* recordingChanges(ours: RecordingFacts, theirs: RecordingFacts): Generator<string> {
  yield* contrast('The start', ours.clock, theirs.clock, writeClock);
  if (ours.channels.length !== theirs.channels.length) return;
  for (const [index, a] of ours.channels.entries()) {
    const b = theirs.channels[index] ?? a;
    yield* contrast(`The name of channel ${index + 1}`, a.name, b.name, quoted);
    yield* contrast(`The scale of channel ${a.name}`, scaleIn(a), scaleIn(b), writeScale);
    yield* contrast(`The skew of channel ${a.name}`, a.skew, b.skew, (skew) =>
      counted(skew, 'frame'),
    );
  }
}

export function* pictureChanges(ours: PictureFacts, theirs: PictureFacts): Generator<string> {
  const millimetres: Writer<number[]> = (...list) => `${writeList(...list)} mm`;
  yield* contrast('The scale of the values', ours.scale, theirs.scale, writeScale);
  yield* contrast('The pixel size', ours.spacing, theirs.spacing, millimetres);
  yield* contrast(
    'The slice spacing',
    ours.sliceSpacing,
    theirs.sliceSpacing,
    (step, number) => `${number(step)} mm`,
  );
  yield* contrast('The position', ours.origin, theirs.origin, millimetres);
  const differ = (...names: (keyof PictureFacts)[]): boolean =>
    names.some((name) => !isDeepStrictEqual(ours[name], theirs[name]));
  if (differ('directions', 'sliceDirection', 'turn'))
    yield 'The orientation differs. Both sides are turned as the archive’s copy says.';
  if (differ('colour', 'palette')) yield 'The colours that the values stand for differ.';
  if (differ('valueBits')) yield 'The bits that hold a value differ.';
  if (differ('window')) yield 'The display window differs.';
}

function kindOf({ format, summary }: Side): string {
  return [format || 'no known format', summary].filter(Boolean).join(', ');
}

export function* headerChanges(restored: Side, original: Side): Generator<string> {
  yield* contrast('The content', kindOf(restored), kindOf(original), String);
  if (
    restored.facts?.kind === 'recording' &&
    original.facts?.kind === 'recording' &&
    restored.format === original.format
  ) {
    yield* recordingChanges(restored.facts, original.facts);
  }
}

/** Why an original's samples cannot be laid beside the restored ones. */
export function whyUnlike(restored: Side, original: Side): string {
  const [header] = restored.sidecars;
  if (header !== undefined && !original.sidecars.includes(header)) {
    return `The original’s header, ${header}, is gone or no longer describes it.`;
  }
  const [change] = contrast('The content', kindOf(restored), kindOf(original), String);
  return change ?? 'The original’s samples are laid out or timed differently.';
}
