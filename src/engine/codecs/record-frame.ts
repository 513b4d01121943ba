import { apportion } from './apportion.js';
import type { CheckedFrame } from './checked-frame.js';
import type { FrameOutput } from './coder.js';
import type { FileTally } from './file-tally.js';

/** The bytes of one file in a block. */
export interface BlockPart {
  file: FileTally;
  offset: number;
  length: number;
}

/** Appends a frame and tells each file of its part. `neededBytes` are frames written for it alone. */
export function recordFrame(
  output: FrameOutput,
  parts: BlockPart[],
  checked: CheckedFrame,
  neededBytes = 0,
): void {
  const { mode, modelBytes, payloadBytes, reason, scores } = checked;
  const otherBytes = checked.frame.bytes.length + neededBytes - modelBytes - payloadBytes;
  const weights = checked.weights ?? parts.map((part) => part.length);
  const shares = apportion({ ...checked, otherBytes }, weights);
  const explanation = { reason, scores, resumed: checked.resumed };
  // Journals keep no remarks, and a resumed job codes again each frame that it cannot explain.
  const frame = output.append(checked.frame, checked.remarks?.length ? undefined : explanation);
  for (const { part, text, isAlarming } of checked.remarks ?? []) {
    const { file } = parts[part] as BlockPart;
    file.note?.(text);
    if (isAlarming) file.warn(text);
  }
  let frameOffset = 0;
  parts.forEach(({ file, offset, length }, index) => {
    const share = shares[index];
    if (share) file.charge(share);
    file.explain(explanation, length);
    for (const warning of checked.warnings) file.warn(warning);
    file.place({ offset, length, frame, frameOffset, mode });
    frameOffset += length;
  });
}
