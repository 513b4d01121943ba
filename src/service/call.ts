import { type ProgressEvent } from '../contract/events.js';
import { isJob } from '../contract/jobs.js';
import type { EngineReplies } from '../contract/replies.js';
import type { EngineRequests } from '../contract/requests.js';
import { type Stage, StepCounter } from '../contract/steps.js';
import type { FileReport, KeyOptions, Progress } from '../engine/index.js';
import { rowOf } from './rows.js';

const PROGRESS_MS = 80;
const FILES_PER_EVENT = 30;

/** One request's ties to the window, in the form that the engine's options take. */
export interface Call extends Pick<KeyOptions, 'keyring'> {
  signal: AbortSignal;
  onProgress: (progress: Progress) => void;
  onFile: (file: FileReport) => void;
  onDamage?: () => Promise<void>;
  /** The stamp of what lay at the request's output when the user picked that. */
  replaces?: string;
  /** Says that the job will not need a stage, so that the window does not count it as a step. */
  skip?: (stage: Stage) => void;
}

export type Handlers<Names extends keyof EngineRequests> = {
  [Name in Names]: (
    input: EngineRequests[Name],
    call: Call,
  ) => EngineReplies[Name] | Promise<EngineReplies[Name]>;
};

/** However fast files finish, the window hears of few, and seldom. */
export function createCall(
  request: keyof EngineRequests,
  input: object,
  signal: AbortSignal,
  send: (event: ProgressEvent) => void,
): Call {
  const finished: FileReport[] = [];
  const steps = isJob(request) ? new StepCounter(request) : undefined;
  if (request === 'verify' && !('against' in input && input.against)) steps?.skip('comparing');
  let lastPlace = '';
  let lastSent = 0;
  return {
    signal,
    skip: (stage) => steps?.skip(stage),
    onFile(file) {
      if (finished.push(file) > FILES_PER_EVENT) finished.shift();
    },
    onProgress(progress) {
      const step = steps?.follow(progress) ?? null;
      const place = [progress.stage, step?.index, step?.pass].join();
      if (place === lastPlace && performance.now() - lastSent < PROGRESS_MS) return;
      lastPlace = place;
      lastSent = performance.now();
      send({ type: 'progress', request, progress, step, finished: finished.splice(0).map(rowOf) });
    },
  };
}
