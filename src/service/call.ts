import type { ProgressEvent } from '../contract/events.js';
import type { EngineReplies } from '../contract/replies.js';
import type { EngineRequests } from '../contract/requests.js';
import type { FileReport, Progress } from '../engine/index.js';
import { rowOf } from './rows.js';

const PROGRESS_MS = 80;
const FILES_PER_EVENT = 30;

/** One request's ties to the window, in the form that the engine's options take. */
export interface Call {
  signal: AbortSignal;
  onProgress: (progress: Progress) => void;
  onFile: (file: FileReport) => void;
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
  signal: AbortSignal,
  send: (event: ProgressEvent) => void,
): Call {
  const finished: FileReport[] = [];
  let lastStage: Progress['stage'] | undefined;
  let lastSent = 0;
  return {
    signal,
    onFile(file) {
      if (finished.push(file) > FILES_PER_EVENT) finished.shift();
    },
    onProgress(progress) {
      if (progress.stage === lastStage && performance.now() - lastSent < PROGRESS_MS) return;
      lastStage = progress.stage;
      lastSent = performance.now();
      send({ type: 'progress', request, progress, finished: finished.splice(0).map(rowOf) });
    },
  };
}
