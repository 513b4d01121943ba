import type { SavedFrame } from '../../archive/writing/saved-frames.js';
import { asBuffer, copyBytes } from '../../base/bytes.js';
import { ColdframeError, messageOf } from '../../base/errors.js';
import { requireIntact, type BlockGuard, type CheckedFrame } from '../../codecs/checked-frame.js';
import { NO_NEEDS, decodeNode } from '../../codecs/decode.js';
import type { Block, CodecOptions, Selection } from '../../codecs/encoder.js';
import { finishBlock } from '../../codecs/offload.js';
import { encodeBlock } from '../../codecs/select.js';
import { decryptFrame, encryptUnchecked, encrypted } from '../../frames/cipher.js';
import { joinDataFrame, parseDataFrame } from '../../frames/data-frame.js';
import { unsealed } from '../../frames/frame.js';
import { BLOCK_BYTES, BYTES } from '../../layout/shape.js';
import { defineTask } from '../../runtime/task.js';
import type { BlockHelp } from '../gpu/stage-tasks.js';

export type Encode = (block: Block, mode: string, options: CodecOptions) => Selection;

const PLAIN_MODES = ['zstd', 'store'] as const;

/** The writer holds many frames shorter than this back, and each would keep a whole buffer from use. */
const LEAST_SHARED_BYTES = 512 * 1024;

const SECOND_CHOICE = 'The first choice failed its check.';

/** Kept between blocks, since fresh pages are slow. A frame here lasts until the next is built. */
let recovered: Buffer | undefined;
let built: Buffer | undefined;
let ciphered: Buffer | undefined;

/** Decodes a frame from its final bytes, and throws unless that gives the source. */
function requireRecovery(frame: Uint8Array, source: Uint8Array): void {
  const { root } = parseDataFrame(frame);
  recovered ??= Buffer.allocUnsafeSlow(BLOCK_BYTES);
  const memory = source.length <= BLOCK_BYTES ? recovered : Buffer.allocUnsafeSlow(source.length);
  // Bytes left from an earlier check must not stand in for any that the decoder fails to write.
  const output = memory.subarray(0, source.length).fill(~(source[0] ?? 0) & 0xff);
  if (root.size !== source.length || !asBuffer(decodeNode(root, NO_NEEDS, output)).equals(source)) {
    throw new Error('it decoded to other bytes');
  }
}

function encodeAndCheck(
  block: Block,
  encode: () => Selection,
  warnings: string[],
  key?: Uint8Array,
): CheckedFrame {
  const started = performance.now();
  const { root, ...selection } = encode();
  const plain = joinDataFrame(
    { ...selection, needs: [], root },
    (built ??= Buffer.allocUnsafeSlow(2 * BLOCK_BYTES)),
  );
  if (key) ciphered ??= Buffer.allocUnsafeSlow(2 * BLOCK_BYTES);
  const frame = key ? encryptUnchecked(plain, key, undefined, ciphered) : unsealed(plain);
  const encoded = performance.now();
  requireRecovery(key ? decryptFrame(frame.bytes, key, plain) : plain, block.bytes);
  const recoveryMs = performance.now() - encoded;
  return { ...selection, frame, warnings, encodeMs: encoded - started, recoveryMs };
}

function failedCheckWarning(mode: string, cause: string): string {
  return (
    `A frame in ${mode} mode FAILED its check (${cause}), and a plainer codec took over. ` +
    "Test this computer's memory, and report this."
  );
}

/** A frame that is known to decode to the block. A codec that fails gives way to a plain one. */
export function checkedFrame(
  block: Block,
  mode: string,
  options: CodecOptions,
  encode: Encode = encodeBlock,
  key?: Uint8Array,
): CheckedFrame {
  const warnings: string[] = [];
  const hasChunks = block.shape.kind === 'chunks';
  const attempts = [
    { mode, block },
    ...(hasChunks ? [{ mode, block: { ...block, checksEachChunk: true } }] : []),
    ...PLAIN_MODES.map((plain) => ({ mode: plain, block: { ...block, shape: BYTES } })),
  ];
  for (const attempt of attempts) {
    try {
      const coded = (): Selection => encode(attempt.block, attempt.mode, options);
      const checked = encodeAndCheck(block, coded, warnings, key);
      // Where one chunk was the cause, only its own file is warned.
      if (checked.remarks?.some(({ isAlarming }) => isAlarming))
        return { ...checked, warnings: [] };
      return warnings.length > 0 ? { ...checked, reason: SECOND_CHOICE } : checked;
    } catch (error) {
      warnings.push(failedCheckWarning(attempt.mode, messageOf(error)));
    }
  }
  throw new ColdframeError(
    'failed',
    "Even stored bytes came back changed. This computer's memory may be faulty.",
  );
}

/** For a block that a coder's own frame has failed on. */
export function plainFrame(
  bytes: Uint8Array,
  cuts: number[],
  mode: string,
  cause: string,
): CheckedFrame {
  const plain = checkedFrame({ bytes, cuts, shape: BYTES }, PLAIN_MODES[0], {});
  const warnings = [failedCheckWarning(mode, cause), ...plain.warnings];
  const frame = { ...plain.frame, bytes: Buffer.from(plain.frame.bytes) };
  return { ...plain, frame, reason: SECOND_CHOICE, warnings };
}

/** The GPU's frame if the CPU decodes it to the block, and otherwise the CPU's own. */
function checkedGpuFrame(
  block: Block,
  mode: string,
  options: CodecOptions,
  { content, ms }: BlockHelp,
  key?: Uint8Array,
): CheckedFrame {
  try {
    const encode = (): Selection => encodeBlock(block, mode, options, finishBlock(content));
    const checked = encodeAndCheck(block, encode, [], key);
    return { ...checked, encodeMs: checked.encodeMs + ms };
  } catch {
    return { ...checkedFrame(block, mode, options, encodeBlock, key), gpuFailed: true };
  }
}

/** A frame that an interrupted job saved, if it decodes to the block. */
function recheckedFrame(
  { bytes: saved, explanation }: SavedFrame,
  block: Block,
  key?: Uint8Array,
): CheckedFrame | undefined {
  const started = performance.now();
  try {
    requireRecovery(saved, block.bytes);
  } catch {
    return undefined;
  }
  const { mode, modelBytes, payloadBytes } = parseDataFrame(saved);
  return {
    frame: encrypted(unsealed(saved), key),
    mode,
    modelBytes,
    payloadBytes,
    scores: explanation.scores,
    reason: explanation.reason,
    resumed: true,
    warnings: [],
    encodeMs: 0,
    recoveryMs: performance.now() - started,
  };
}

export interface EncodeRequest {
  block: Block;
  /** The shared memory that the block lies in. A long frame takes its place there, if it fits. */
  buffer: Uint8Array;
  guards: BlockGuard[];
  mode: string;
  options: CodecOptions;
  /** What an interrupted job saved in this frame's place. */
  saved?: SavedFrame;
  fromGpu?: BlockHelp;
  /** That of an encrypted archive. */
  key?: Uint8Array;
}

export const encodeBlockTask = defineTask(
  'encodeBlock',
  ({ block, buffer, guards, mode, options, saved, fromGpu, key }: EncodeRequest): CheckedFrame => {
    const checked = fromGpu
      ? checkedGpuFrame(block, mode, options, fromGpu, key)
      : ((saved && recheckedFrame(saved, block, key)) ??
        checkedFrame(block, mode, options, encodeBlock, key));
    requireIntact(block.bytes, guards);
    const { bytes } = checked.frame;
    const isShared = bytes.length >= LEAST_SHARED_BYTES && bytes.length <= buffer.length;
    const place = isShared ? buffer.subarray(0, bytes.length) : new Uint8Array(bytes.length);
    copyBytes(bytes, place);
    return { ...checked, frame: { ...checked.frame, bytes: place } };
  },
);
