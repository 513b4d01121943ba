import { ColdframeError, orDamage } from '../../base/errors.js';
import type { FrameExplanation } from '../../codecs/file-tally.js';
import { FrameKind, type FramePlace } from '../../frames/frame.js';
import type { Store } from '../../store/store.js';
import { ArchiveFile } from '../archive-file.js';
import { fromCodingRow } from '../catalog/entry-row.js';
import { journalPlaces, parseJournal } from '../catalog/journal.js';
import type { Encryption } from '../keys/encryption.js';

export interface SavedFrame {
  bytes: Uint8Array;
  explanation: FrameExplanation;
}

/** The frames that an interrupted job left, by number. */
export type SavedFrames = (number: number) => SavedFrame | undefined;

/** Follows an interrupted job's journals from `start`. A frame is read when it is asked for. */
export function savedFrames(store: Store, start: number, encryption?: Encryption): SavedFrames {
  const file = new ArchiveFile(store, true, encryption);
  const listed = new Map<number, FramePlace & { explanation: FrameExplanation }>();
  for (let at = start, frame; (frame = file.wholeFrame(at, FrameKind.journal));) {
    const bytes = frame;
    const journal = orDamage(() => parseJournal(bytes, file.key));
    if (journal instanceof ColdframeError || journal.at !== at) break;
    for (const [index, place] of journalPlaces(journal, frame.length).entries()) {
      const coding = journal.frames[index - 1]?.[1];
      if (coding)
        listed.set(journal.firstFrame + index - 1, {
          ...place,
          explanation: fromCodingRow(coding),
        });
      at = place.offset + place.length;
    }
  }
  return (number) => {
    const saved = listed.get(number);
    if (!saved) return undefined;
    const bytes = orDamage(() => file.plainFrame(saved.offset, saved.kind, saved.pin));
    return bytes instanceof ColdframeError ? undefined : { bytes, explanation: saved.explanation };
  };
}
