// WFDB's MIT annotation format: 16-bit words, each a code of 6 bits above an argument of 10.
import type { ByteSource } from '../../layout/byte-source.js';
import { MAX_EVENT_FILE_BYTES, readBuffer, unlessUnreadable } from '../reading.js';
import type { RecordingEvent } from '../recording-facts.js';

const ARGUMENT_BITS = 10;
/** Codes from `skip` up are no annotations. Those between these two set fields that are not shown. */
const Code = { skip: 59, note: 63 } as const;
/** The usual symbol of each code; a space for one that has none. */
const SYMBOLS = ' NLRaVFJASEj/Q~ | sT*D"=pB^t+u?![]en@xf()r';
const RESOLUTION_NOTE = /^## time resolution: ([\d.]+)/;

interface Annotation {
  tick: number;
  code: number;
  note: string;
}

function annotationsIn(bytes: Buffer): Annotation[] {
  const annotations: Annotation[] = [];
  let tick = 0;
  for (let at = 0; at + 2 <= bytes.length;) {
    const word = bytes.readUInt16LE(at);
    const [code, argument] = [word >> ARGUMENT_BITS, word % 2 ** ARGUMENT_BITS];
    at += 2;
    if (word === 0 || (code === Code.skip && at + 4 > bytes.length)) break;
    if (code === Code.skip) {
      tick += bytes.readInt16LE(at) * 2 ** 16 + bytes.readUInt16LE(at + 2);
      at += 4;
    } else if (code === Code.note) {
      const last = annotations.at(-1);
      if (last) last.note = bytes.toString('utf8', at, at + argument).replace(/\0.*/s, '');
      at += argument + (argument % 2);
    } else if (code < Code.skip) {
      tick += argument;
      if (code > 0) annotations.push({ tick, code, note: '' });
    }
  }
  return annotations;
}

/** Times count frames, unless a note at the start gives another resolution. */
export function readAnnotations(file: ByteSource, frameRate: number): RecordingEvent[] {
  const bytes = unlessUnreadable(() => readBuffer(file, 0, MAX_EVENT_FILE_BYTES));
  const annotations = bytes ? annotationsIn(bytes) : [];
  const rate = Number(RESOLUTION_NOTE.exec(annotations[0]?.note ?? '')?.[1]) || frameRate;
  return annotations
    .filter(({ tick, note }) => tick > 0 || !note.startsWith('## '))
    .map(({ tick, code, note }) => ({
      time: tick / rate,
      duration: 0,
      text: `${SYMBOLS[code]?.trim() || `[${code}]`} ${note}`.trim(),
    }));
}
