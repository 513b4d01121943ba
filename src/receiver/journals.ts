// The journals of docs/format.md.
import { catalogValue } from './commits.js';
import { pinInTurn } from './encryption.js';
import { Kind, Layout, type Content, type FrameFile, type Place } from './frames.js';
import { LIMITS } from './limits.js';
import { asCount, asList, asMap } from './refusal.js';

export interface Journal {
  offset: number;
  /** Where the last of its data frames ends. */
  end: number;
  firstFrame: number;
  dataFrames: Place[];
  /** Its entries, as they are stored. */
  rows: unknown[];
}

export function parseJournal({ content, pins }: Content, length: number): Journal {
  const { at, firstFrame, frames, entries } = asMap(catalogValue(content));
  const layout = new Layout(asCount(at) + length);
  const dataFrames = asList(frames).map((row) => layout.lay(asCount(asList(row)[0])));
  pinInTurn(dataFrames, pins);
  return {
    offset: asCount(at),
    end: layout.end,
    firstFrame: asCount(firstFrame, LIMITS.frames - dataFrames.length),
    dataFrames,
    rows: asList(entries),
  };
}

export function readJournal(file: FrameFile, place: Place): Journal {
  return parseJournal(file.whole(place, Kind.journal), place.length);
}
