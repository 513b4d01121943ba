// Archives whose digests are all right, and which both decoders must refuse all the same.
import { encode } from 'cborg';
import type { Root } from '../../src/engine/archive/catalog/format.js';
import { Commit } from '../../src/engine/archive/commit.js';
import { HEADER_BYTES, encodeIdentity, encodeSlot } from '../../src/engine/archive/header.js';
import { sha256 } from '../../src/engine/base/bytes.js';
import { encodeBlock } from '../../src/engine/codecs/select.js';
import { zstdCompress } from '../../src/engine/codecs/zstd/encoder.js';
import { buildDataFrame } from '../../src/engine/frames/data-frame.js';
import { FrameKind, buildFrame, digestOf, seal } from '../../src/engine/frames/frame.js';
import { LIMITS } from '../../src/engine/frames/limits.js';
import type { FrameNode } from '../../src/engine/frames/node.js';
import type { Shape } from '../../src/engine/layout/shape.js';
import type { CodedMode, Mode } from '../../src/engine/modes.js';
import { signal } from './samples.js';

export const CONTENT = Buffer.from(Int16Array.from(signal(1024, 1, 0.1)).buffer);
const SIZE = CONTENT.length;

function step(fields: Partial<FrameNode> = {}): FrameNode {
  return { transform: 'store', version: 1, size: SIZE, body: CONTENT, inputs: [], ...fields };
}

export function file(
  path: string,
  { size = SIZE, hash = sha256(CONTENT), extents = [[0, 0, size]], sections = {} } = {},
) {
  const content = [size, hash, 'other', '', null, null, 0, 0, 0, extents];
  return [Buffer.from(path), 'file', 0o644, 0, 0, content, sections];
}

const link = (path: string, target: string) => [
  Buffer.from(path),
  'link',
  0o777,
  0,
  0,
  null,
  { target: Buffer.from(target) },
];

interface Forgery {
  identity?: Buffer;
  mode?: string;
  steps?: FrameNode;
  needs?: number[];
  rows?: unknown[][];
  /** The page's compressed bytes, in place of its rows. */
  page?: Uint8Array;
  root?: Partial<Root>;
}

/** Without changes, a sound archive of the one file `a`. */
export function forge(changes: Forgery = {}) {
  const { identity = encodeIdentity(1), steps = step(), needs = [], rows = [file('a')] } = changes;
  const data = buildDataFrame({
    mode: (changes.mode ?? 'store') as CodedMode,
    modelBytes: 0,
    payloadBytes: 0,
    needs,
    root: steps,
  });
  const page = buildFrame(FrameKind.page, [changes.page ?? zstdCompress(encode(rows), 1)]);
  const early = changes.root?.set ? [] : [data];
  const root: Root = {
    time: 0,
    requires: [],
    earlier: [],
    start: HEADER_BYTES,
    firstFrame: 0,
    early: early.map(({ bytes }) => bytes.length),
    late: [],
    pages: [[rows[0]![0] as Buffer, rows.length, 1, 0, page.bytes.length]],
    totals: [rows.length, 0, 0, SIZE],
    omitted: [],
    parity: 0,
    ...changes.root,
  };
  const head = buildFrame(FrameKind.root, [zstdCompress(encode(root), 1)]);
  const commit = new Commit(root, head.bytes.length);
  let end = HEADER_BYTES;
  const frames = [...early, head, page, head, page].map((frame) =>
    Buffer.from(seal(frame, (end += frame.bytes.length) - frame.bytes.length)),
  );
  const digest = sha256(Buffer.concat([identity, ...frames.map(digestOf)]));
  const slot = encodeSlot({ commit: 1, length: commit.recordEnd, copies: commit.copies });
  return Buffer.concat([identity, slot, slot, ...frames, seal(commit.record(digest), end)]);
}

/** A codec's own output, with its last two bytes cut off. */
function shortened(mode: Mode, shape: Shape): Forgery {
  const { root } = encodeBlock({ bytes: CONTENT, shape, cuts: [SIZE] }, mode, {});
  return { steps: { ...root, body: root.body.slice(0, -2) } };
}

const sample = { encoding: 'signed', bits: 16, bigEndian: false } as const;
const garbled = (transform: string, inputs: FrameNode[] = []): Forgery => ({
  steps: step({ transform, inputs, body: Buffer.alloc(16, 0x5a) }),
});
/** All of the content as one chunk, which is said to be stored in `length` bytes. */
function chunked(filters: unknown[][], length: number): FrameNode {
  const lists = [[[[SIZE], filters]], [[0, [SIZE]]], [0], [length], [0], [0], [0], [0]];
  const inputs = [encode([...lists, [Buffer.of()]]), Buffer.alloc(SIZE - length), CONTENT];
  const stored = inputs.map((body) => step({ body, size: body.length }));
  return step({ transform: 'chunks', body: Buffer.of(), inputs: stored });
}
const bomb = () => zstdCompress(Buffer.alloc(LIMITS.nodeBytes + 1), 1);
const named = (path: string): Forgery => ({ rows: [file(path)] });

const ESCAPES = /outside the target/;
const EXCEEDS = /exceeds the format's limits/;
const UNDECODABLE = /not restored: a/i;

/** Each forgery, and what a refusal of it says in either decoder. */
export const MALFORMED: Record<string, [RegExp, () => Forgery]> = {
  'path-up': [ESCAPES, () => named('../escaped')],
  'path-down-and-up': [ESCAPES, () => named('a/../../escaped')],
  'path-absolute': [ESCAPES, () => named('/escaped')],
  'path-zero-byte': [ESCAPES, () => named('..\0/escaped')],
  'path-through-link': [
    /not a folder|its folder should be/,
    () => ({ rows: [link('up', '..'), file('up/escaped')] }),
  ],
  'path-twice': [/out of order/, () => ({ rows: [link('a', '../escaped'), file('a')] })],
  'path-too-long': [/longer than|limits/, () => named('a'.repeat(LIMITS.pathBytes + 1))],
  'path-too-deep': [/deep|limits/, () => named(`${'a/'.repeat(LIMITS.pathDepth)}a`)],

  'newer-version': [/format version 2/, () => ({ identity: encodeIdentity(2) })],
  'version-3': [/format version 3/, () => ({ identity: encodeIdentity(3) })],
  'newer-type': [/pipe/, () => ({ rows: [file('a').with(1, 'pipe')] })],
  'newer-mode': [/fractal/, () => ({ mode: 'fractal' })],
  'feature-in-header': [/sealed/, () => ({ identity: encodeIdentity(1, ['sealed']) })],
  'feature-in-root': [/sealed/, () => ({ root: { requires: ['sealed'] } })],
  'unknown-transform': [/wavelet/, () => ({ steps: step({ transform: 'wavelet' }) })],
  'unknown-filter': [/szip/, () => ({ steps: chunked([['szip']], SIZE) })],
  'newer-transform': [/version 2/, () => ({ steps: step({ version: 2 }) })],

  'too-many-frames': [EXCEEDS, () => ({ root: { firstFrame: LIMITS.frames } })],
  'too-many-steps': [
    EXCEEDS,
    () => ({
      steps: step({ inputs: Array(LIMITS.nodes).fill(step({ size: 0, body: Buffer.of() })) }),
    }),
  ],
  'step-too-large': [EXCEEDS, () => ({ steps: step({ size: LIMITS.nodeBytes + 1 }) })],
  'file-too-large': [
    EXCEEDS,
    () => ({ rows: [file('a', { size: LIMITS.fileBytes + 1, extents: [] })] }),
  ],
  'catalog-bomb': [/limits|larger than/, () => ({ page: bomb() })],
  'data-bomb': [UNDECODABLE, () => ({ steps: step({ transform: 'zstd', body: bomb() }) })],

  'wrong-hash': [/SHA-256/, () => ({ rows: [file('a', { hash: sha256(Buffer.of()) })] })],
  'extents-too-short': [/add up/, () => ({ rows: [file('a', { extents: [[0, 0, 1]] })] })],
  'extent-past-frame': [/its frame/, () => ({ rows: [file('a', { extents: [[0, 1, SIZE]] })] })],
  'no-such-frame': [/frame 1/, () => ({ rows: [file('a', { extents: [[1, 0, SIZE]] })] })],
  'frame-needs-itself': [UNDECODABLE, () => ({ needs: [0] })],
  'step-wrong-size': [UNDECODABLE, () => ({ steps: step({ body: CONTENT.subarray(1) }) })],
  'entry-contradicts-type': [/entry/, () => ({ rows: [file('a').with(1, 'folder')] })],

  'gpx-cut': [UNDECODABLE, () => shortened('residual', { kind: 'words', bigEndian: false })],
  'waveform-cut': [
    UNDECODABLE,
    () =>
      shortened('waveform', {
        kind: 'recording',
        sample,
        channels: [{ samples: 1, opaque: false }],
      }),
  ],
  'volume-cut': [
    UNDECODABLE,
    () => shortened('volume', { kind: 'volume', sample, columns: 32, rows: 32, components: 1 }),
  ],
  'lines-garbled': [UNDECODABLE, () => garbled('lines', [step(), step()])],
  'bases-garbled': [UNDECODABLE, () => garbled('bases', [step()])],
  'copy-table-garbled': [UNDECODABLE, () => garbled('copy-table')],
  'copies-without-table': [
    UNDECODABLE,
    () => ({ steps: step({ transform: 'copies', body: Buffer.of() }) }),
  ],
  'chunks-garbled': [UNDECODABLE, () => ({ steps: chunked([['shuffle', 2]], SIZE - 1) })],
  'streams-garbled': [
    UNDECODABLE,
    () => ({
      rows: [file('a', { sections: { streams: [sha256(CONTENT), [[SIZE, [[0, 0, 64]]]]] } })],
    }),
  ],
  'recipe-garbled': [
    UNDECODABLE,
    () => ({ rows: [file('a', { sections: { gzip: [SIZE, sha256(CONTENT), [[0, 0, 64]]] } })] }),
  ],
};
