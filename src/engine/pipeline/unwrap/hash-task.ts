// Streams are described one by one. This pass ties their recipes to one reading of the whole file.
import { createHash, type Hash } from 'node:crypto';
import { rangeOf, type ByteSource } from '../../layout/byte-source.js';
import { diskProbe } from '../../store/disk.js';
import { ContentSource, readContent } from '../../wrappers/content-source.js';
import { wrapperNamed } from '../../wrappers/registry.js';
import { newContent } from '../../wrappers/wrapper.js';
import { CHANGED } from './refusal.js';
import { unwrappingTask } from './tasks.js';

const STEP_BYTES = 1024 * 1024;

/** A stream, as it was when it was described. */
export interface StreamHashes {
  wrapper: string;
  offset: number;
  length: number;
  wrappedSha256: string;
  contentBytes: number;
  contentSha256: string;
  inner: StreamHashes[];
}

function requireUnchanged(isSame: boolean): void {
  if (!isSame) throw new Error(CHANGED.refusal);
}

function hashRange(source: ByteSource, start: number, end: number, hashes: Hash[]): void {
  for (let at = start; at < end; at += STEP_BYTES) {
    const length = Math.min(STEP_BYTES, end - at);
    const bytes = source.read(at, length);
    requireUnchanged(bytes.length === length);
    for (const hash of hashes) hash.update(bytes);
  }
}

/** Returns the source's SHA-256, and adds its bytes to `expanded` with its streams' contents in their places. */
function hashForms(source: ByteSource, streams: StreamHashes[], expanded: Hash): string {
  const whole = createHash('sha256');
  let end = 0;
  for (const stream of streams) {
    const { offset, length, inner, contentBytes } = stream;
    hashRange(source, end, offset, [whole, expanded]);
    const [wrapper, bytes, own] = [
      wrapperNamed(stream.wrapper),
      rangeOf(source, offset, length),
      createHash('sha256'),
    ];
    if (inner.length === 0) {
      const content = createHash('sha256');
      for (const segment of readContent(wrapper, bytes, contentBytes)) {
        for (const hash of [whole, own]) hash.update(segment.source);
        for (const hash of [expanded, content]) hash.update(newContent(segment));
      }
      requireUnchanged(content.digest('hex') === stream.contentSha256);
    } else {
      hashRange(bytes, 0, length, [whole, own]);
      const content = new ContentSource(wrapper, bytes, contentBytes);
      requireUnchanged(hashForms(content, inner, expanded) === stream.contentSha256);
    }
    requireUnchanged(own.digest('hex') === stream.wrappedSha256);
    end = offset + length;
  }
  hashRange(source, end, source.size, [whole, expanded]);
  return whole.digest('hex');
}

export const hashFormsTask = unwrappingTask(
  'hashForms',
  ({ location, size, streams }: { location: string; size: number; streams: StreamHashes[] }) => {
    const expanded = createHash('sha256');
    const fileSha256 = hashForms(diskProbe(location, size), streams, expanded);
    return { fileSha256, expandedSha256: expanded.digest('hex') };
  },
);
