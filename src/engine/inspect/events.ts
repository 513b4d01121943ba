import { asBuffer } from '../base/bytes.js';
import { annotationsIn } from '../formats/edf.js';
import type { RecordingEvent } from '../formats/recording-facts.js';
import type { Steps } from './pause.js';
import { PIECE_SAMPLES, type Recording } from './recording.js';
import { storedValues } from './stored-values.js';
import type { EventList } from './viewer.js';

const MOST_EVENTS = 50_000;
const LONGEST_TEXT = 200;
const TRIGGER_BITS = 0xffff;

/** An annotation may be stored in any record, whatever its time, so all of them are read. */
function* eventsInRecords(recording: Recording): Generator<RecordingEvent | undefined> {
  const { firstOnset = 0, triggerChannel } = recording.facts;
  const triggerName = recording.facts.channels[triggerChannel ?? -1]?.name;
  const trigger = recording.signals.find(({ name }) => name === triggerName);
  if (!trigger && recording.annotations.length === 0) return;
  const recordsAtOnce = Math.ceil(PIECE_SAMPLES / recording.recordSamples);
  let lastCode: number | undefined;
  for (let record = 0; record < recording.records; record++) {
    for (const channel of recording.annotations) {
      yield* annotationsIn(asBuffer(recording.bytesOf(channel, record)), firstOnset);
    }
    if (trigger) {
      const bytes = recording.bytesOf(trigger, record);
      const values = storedValues(bytes, recording.shape.sample);
      for (let at = 0; at < (bytes.length * 8) / recording.shape.sample.bits; at++) {
        const code = values(at) & TRIGGER_BITS;
        if (code !== (lastCode ?? code) && code !== 0) {
          const time = recording.timeOf(trigger, record * trigger.samples + at);
          yield { time, duration: 0, text: `Trigger ${code}` };
        }
        lastCode = code;
      }
    }
    if (record % recordsAtOnce === 0) yield undefined;
  }
}

/** A recording's annotations, markers and triggers. */
export function* listEvents(recording: Recording): Steps<EventList> {
  const list: EventList = { events: [], isWhole: true };
  for (const found of [recording.facts.events?.() ?? [], eventsInRecords(recording)]) {
    for (const event of found) {
      if (!event) yield;
      else if (!Number.isFinite(event.time + event.duration)) continue;
      else if (list.events.length < MOST_EVENTS)
        list.events.push({ ...event, text: event.text.slice(0, LONGEST_TEXT) });
      else {
        list.isWhole = false;
        break;
      }
    }
  }
  list.events.sort((a, b) => a.time - b.time);
  return list;
}
