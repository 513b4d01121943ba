// Sets whose digests are all right, and from which neither decoder may restore the file `a`.
import type { Root } from '../../src/engine/archive/catalog/format.js';
import { HEADER_BYTES, encodeIdentity } from '../../src/engine/archive/header.js';
import type { PartRecord, PartRow, PieceRecord } from '../../src/engine/archive/set/records.js';
import { sha256 } from '../../src/engine/base/bytes.js';
import { LIMITS } from '../../src/engine/frames/limits.js';
import { CONTENT, file, forge } from './malformed.js';

const SIZE = CONTENT.length;
const HALF = SIZE / 2;
const PART = '001-0001-01-0badf00d.cfa';
const OTHER = '001-0001-02-0badf00d.cfa';
const OUTSIDE = `../${PART}`;
const FRAME_LENGTH_AT = 5;

/** The files of a folder, by name. */
type Folder = Record<string, Buffer>;

function archive(rows: unknown[][], root: Partial<Root>) {
  const requires = root.set ? ['format-2', 'set-index'] : ['format-2'];
  return forge({ identity: encodeIdentity(2), rows, root: { header: [2, []], requires, ...root } });
}

function part(rows: unknown[][], changes: Partial<PartRecord> = {}) {
  const record: PartRecord = {
    ...{ set: '0badf00d', name: PART, partSize: 65_536, commit: 1, job: '0badf00d', follows: null },
    ...{ share: 1, shares: 1, place: 1, isLast: true, items: [], first: Buffer.from('a') },
    ...{ pieces: [], restated: [], cleared: [], replaces: [], beside: [] },
  };
  return archive(rows, { part: { ...record, ...changes } });
}

interface IndexForgery {
  rows?: Partial<PartRow>[];
  frame?: number;
  parts?: string[];
  stored?: Buffer;
}

/** Without changes, a sound set of the one file `a`. */
export function indexed(changes: IndexForgery = {}): Folder {
  const { rows = [{}], frame = LIMITS.frames, parts = [PART] } = changes;
  const { stored = part([file('a')]) } = changes;
  const firstEnd = HEADER_BYTES + stored.readUInt32LE(HEADER_BYTES + FRAME_LENGTH_AT);
  const row: PartRow = {
    ...{ number: 1, name: PART, commit: 1, bytes: stored.length, frames: 1, files: 1 },
    ...{ digest: stored.subarray(-48, -16), start: stored.subarray(firstEnd - 16, firstEnd) },
    ...{ survivesBytes: 0, mentions: [], hasSources: false },
  };
  const set = { id: '0badf00d', job: '0badf00d', partSize: 65_536 };
  const index = archive([file('a', { extents: [[frame, 0, SIZE]], sections: { parts } })], {
    set: { ...set, parts: rows.map((one) => ({ ...row, ...one })) },
  });
  return { 'index.cfi': index, [PART]: stored };
}

/** Without changes to the second piece, a sound part that holds `a` in two pieces, and no index. */
export function inPieces(changes: Partial<PieceRecord> = {}, size = HALF): Folder {
  const piece = (offset: number): PieceRecord => ({
    ...{ entry: Buffer.from(`a.piece-0000${1 + offset / HALF}`), path: Buffer.from('a') },
    ...{ offset, length: HALF, fileBytes: SIZE },
    sha256: sha256(CONTENT.subarray(offset, offset + HALF)),
  });
  const pieces = [piece(0), { ...piece(HALF), fileSha256: sha256(CONTENT), ...changes }];
  const rows = [
    file('a.piece-00001', { size: HALF, hash: Buffer.from(piece(0).sha256) }),
    file('a.piece-00002', {
      size,
      hash: Buffer.from(piece(HALF).sha256),
      extents: [[0, HALF, size]],
    }),
  ];
  return { [PART]: part(rows, { pieces, first: null }) };
}

const MALFORMED = /malformed|outside the target|holds no part that can be read/;
const NOT_WHOLE = /piece/;

/** Each forgery, and what a refusal of it says in either decoder. Where it has no index, the engine first rebuilds one. */
export const MALFORMED_SETS: Record<string, [RegExp, () => Folder]> = {
  'row-leads-outside': [MALFORMED, () => indexed({ rows: [{ name: OUTSIDE }] })],
  'row-names-device': [MALFORMED, () => indexed({ rows: [{ name: 'con.cfa' }] })],
  'entry-leads-outside': [
    MALFORMED,
    () => indexed({ parts: [OUTSIDE], stored: part([file('b')]) }),
  ],
  'number-twice': [MALFORMED, () => indexed({ rows: [{ name: OTHER }, {}] })],
  'name-twice': [MALFORMED, () => indexed({ rows: [{}, { number: 2 }] })],
  'frame-in-no-part': [/in no part/, () => indexed({ frame: 2 * LIMITS.frames })],
  'frame-past-part': [/frame 1\b/, () => indexed({ frame: LIMITS.frames + 1 })],
  'wrong-digest': [/not the one/, () => indexed({ rows: [{ digest: sha256(CONTENT) }] })],
  'wrong-name': [/not the one/, () => indexed({ stored: part([file('a')], { name: OTHER }) })],
  'index-as-part': [/frame 0\b/, () => indexed({ stored: indexed()['index.cfi'] })],

  'piece-leads-outside': [MALFORMED, () => inPieces({ path: Buffer.from('../a') })],
  'piece-past-file': [MALFORMED, () => inPieces({ offset: HALF + 1 })],
  'piece-not-listed': [NOT_WHOLE, () => inPieces({ entry: Buffer.from('b') })],
  'piece-too-short': [NOT_WHOLE, () => inPieces({}, HALF - 1)],
  'pieces-overlap': [NOT_WHOLE, () => inPieces({ offset: HALF - 1 })],
  'pieces-of-two-sizes': [NOT_WHOLE, () => inPieces({ fileBytes: SIZE + 1 })],
  'pieces-wrong-hash': [/SHA-256/, () => inPieces({ fileSha256: sha256(Buffer.of()) })],
  'replaces-outside': [MALFORMED, () => ({ [PART]: part([file('a')], { replaces: [OUTSIDE] }) })],
  'path-in-two-parts': [
    /both named a/,
    () => ({
      [PART]: part([file('a')], { isLast: false }),
      [OTHER]: part([file('a')], { name: OTHER, place: 2 }),
    }),
  ],
};
