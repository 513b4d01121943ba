import { ColdframeError, orDamage } from '../../base/errors.js';
import type { FrameExplanation } from '../../codecs/file-tally.js';
import { FrameKind } from '../../frames/frame.js';
import type { Store } from '../../store/store.js';
import { ArchiveFile } from '../archive-file.js';
import { fromCodingRow } from '../catalog/entry.js';
import { journalPlaces, parseJournal } from '../catalog/journal.js';

export interface SavedFrame {
  bytes: Uint8Array;
  explanation: FrameExplanation;
}

/** The frames that an interrupted job left, by number. */
export type SavedFrames = (number: number) => SavedFrame | undefined;

/** Follows an interrupted job's journals from `start`. A frame is read when it is asked for. */
export function savedFrames(store: Store, start: number): SavedFrames {
  const file = new ArchiveFile(store, true);
  const listed = new Map<number, { offset: number; explanation: FrameExplanation }>();
  for (let at = start, frame; (frame = file.wholeFrame(at, FrameKind.journal));) {
    const bytes = frame;
    const journal = orDamage(() => parseJournal(bytes));
    if (journal instanceof ColdframeError || journal.at !== at) break;
    for (const [index, { offset, length }] of journalPlaces(journal, frame.length).entries()) {
      const coding = journal.frames[index - 1]?.[1];
      if (coding)
        listed.set(journal.firstFrame + index - 1, { offset, explanation: fromCodingRow(coding) });
      at = offset + length;
    }
  }
  return (number) => {
    const saved = listed.get(number);
    const bytes = saved && file.wholeFrame(saved.offset, FrameKind.data);
    return saved && bytes && { bytes, explanation: saved.explanation };
  };
}
