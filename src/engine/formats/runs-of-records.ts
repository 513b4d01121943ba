// Records of one length that follow each other, each a stamp and then samples.
import type { ByteSource } from '../layout/byte-source.js';
import { stampedRecords } from '../layout/records.js';
import { unitBytes, type RecordingShape, type Region, type VolumeShape } from '../layout/shape.js';
import { readBuffer, type SampleSource } from './reading.js';

/** Longer records are few enough to be listed one by one, and many may not fit a block. */
const MAX_JOINED_BYTES = 1024 * 1024;

/** Where the first stamp starts, and how long each is. */
export interface Stamps {
  offset: number;
  stamp: number;
}

/** The regions of the records up to `end`. The last may be cut short. */
export function stampedRegions(
  { offset, stamp }: Stamps,
  period: number,
  end: number,
  shape: RecordingShape | VolumeShape,
): Region[] {
  const unit = unitBytes(shape);
  const length = period <= MAX_JOINED_BYTES ? end - offset - ((end - offset) % period) : 0;
  const regions: Region[] = [];
  if (length > 0)
    regions.push({ offset, length, shape: stampedRecords(stamp, shape, (period - stamp) / unit) });
  for (let at = offset + length + stamp; at + unit <= end; at += period) {
    const present = Math.min(period - stamp, end - at);
    regions.push({ offset: at, length: present - (present % unit), shape });
  }
  return regions;
}

/** The bytes between the stamps, of the records from `offset` on. */
export function withoutStamps(
  source: ByteSource,
  { offset, stamp }: Stamps,
  period: number,
): SampleSource {
  const payload = period - stamp;
  const stored = Math.max(0, source.size - offset);
  const size = Math.floor(stored / period) * payload + Math.max(0, (stored % period) - stamp);
  const storedAt = (at: number): number => offset + at + (Math.floor(at / payload) + 1) * stamp;
  return {
    size,
    storedAt,
    read(start, length) {
      const end = Math.min(start + length, size);
      if (end <= start) return new Uint8Array();
      const first = storedAt(start);
      const bytes = readBuffer(source, first, storedAt(end - 1) + 1 - first);
      if (stamp === 0) return bytes;
      const joined = Buffer.alloc(end - start);
      for (let at = start; at < end; at += payload - (at % payload)) {
        const from = storedAt(at) - first;
        joined.set(bytes.subarray(from, from + payload - (at % payload)), at - start);
      }
      return joined;
    },
  };
}
