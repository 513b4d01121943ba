// Open Ephys's first format: a file for each channel, with a header of MATLAB statements.
import type { Probe } from '../../../layout/byte-source.js';
import { decimal, sampleType, type Reading, type Recogniser } from '../../reading.js';
import { scaleOf } from '../../scale.js';
import { splitName } from '../../sidecar.js';
import { withOtherChannels } from '../channel-files.js';
import { readStamped, stampWords } from '../stamped.js';
import { usualUnit } from './binary.js';

const HEADER_BYTES = 1024;
const SIGNATURE = /^\W*header\.format\s*=\s*.Open Ephys/i;
const CHANNEL_FILES = /\.continuous$/i;
/** A record has a sample number, a count and a recording's number; then the samples; then a marker. */
const [HEAD_BYTES, RECORD_SAMPLES, MARKER_BYTES] = [12, 1024, 10];
const MARKER_END = 0xff;

function statementsOf(head: Buffer): Map<string, string> {
  const statements = head
    .toString('utf8', 0, HEADER_BYTES)
    .matchAll(/header\.(\w+)\s*=\s*['"]?([^;'"\r\n\0]*)/gi);
  return new Map(
    Array.from(statements, ([, name = '', value = '']) => [name.toLowerCase(), value]),
  );
}

/** Before version 0.2, a record has no recording's number. */
function headBytesOf(head: Buffer): number {
  const endsAfter = (bytes: number): boolean =>
    head[HEADER_BYTES + bytes + 2 * RECORD_SAMPLES + MARKER_BYTES - 1] === MARKER_END;
  return endsAfter(HEAD_BYTES - 2) && !endsAfter(HEAD_BYTES) ? HEAD_BYTES - 2 : HEAD_BYTES;
}

function readContinuous(head: Buffer, probe: Probe, header: Map<string, string>): Reading {
  const headBytes = headBytesOf(head);
  const rate = decimal(header.get('samplerate'));
  const name = header.get('channel') || '1';
  const scale = scaleOf(decimal(header.get('bitvolts')), 0, usualUnit(name));
  const reading = readStamped(probe, {
    offset: HEADER_BYTES,
    sample: sampleType('signed', 16, true),
    fields: [
      ...stampWords(headBytes / 2),
      { name, ...scale, samples: RECORD_SAMPLES },
      ...stampWords(MARKER_BYTES / 2),
    ],
    recordSeconds: RECORD_SAMPLES / rate,
    secondsOf: (stamp) => Number(stamp.readBigInt64LE()) / rate,
  });
  const samples = { headBytes, sampleBytes: 2 * RECORD_SAMPLES };
  return withOtherChannels(probe, reading, CHANNEL_FILES, samples);
}

/** Files of events and of spikes start the same way. */
export const recogniseOpenEphysContinuous: Recogniser = (head, probe) => {
  if (!SIGNATURE.test(head.toString('latin1', 0, 64))) return undefined;
  const header = statementsOf(head);
  const type = header.get('channeltype')?.toLowerCase() ?? splitName(probe.name).extension;
  if (type !== 'continuous') return undefined;
  return {
    kind: 'recording',
    format: 'Open Ephys',
    read: () => readContinuous(head, probe, header),
  };
};
