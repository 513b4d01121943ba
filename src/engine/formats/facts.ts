import type { RecordingFacts } from './recording-facts.js';
import type { VolumeFacts } from './volume-facts.js';

/** What a viewer needs to know of a file beyond its regions. None of it goes into a report. */
export type Facts = RecordingFacts | VolumeFacts;
