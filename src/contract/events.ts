import type { FileRow } from './archive.js';
import type { EngineRequests } from './requests.js';
import type { StepProgress } from './steps.js';
import type { Progress } from './vocabulary.js';

/** The requests that get the Running screen, keep the machine awake and hold the window open. */
export type Screen = 'start' | 'plan' | 'running' | 'archive' | 'inspect';

const IDLE: Screen[] = ['start', 'plan', 'archive', 'inspect'];

/** The menu's commands, each with the screens on which it applies. */
export const COMMANDS = {
  chooseFolders: IDLE,
  chooseFiles: IDLE,
  openArchive: IDLE,
  openSet: IDLE,
  sample: IDLE,
  home: ['plan', 'archive', 'inspect'],
  search: ['archive'],
  verify: ['archive'],
  compare: ['archive'],
  parts: ['archive'],
  restore: ['archive'],
  openFolder: ['archive'],
  add: ['archive'],
  remove: ['archive'],
  protect: ['archive'],
  repair: ['archive'],
  reindex: ['archive'],
  encrypt: ['archive'],
  keys: ['archive'],
  export: ['archive'],
  report: ['archive'],
} satisfies Record<string, Screen[]>;
export type Command = keyof typeof COMMANDS;

export interface ProgressEvent {
  type: 'progress';
  request: keyof EngineRequests;
  progress: Progress;
  /** Null for a request that is no job. */
  step: StepProgress | null;
  /** The latest of the files that finished since the last event. */
  finished: FileRow[];
}

export type AppEvent =
  | ProgressEvent
  | { type: 'command'; command: Command }
  | { type: 'open-archive'; archive: string }
  | { type: 'open-sources'; sources: string[] }
  | { type: 'open-partial'; path: string }
  | { type: 'started-jobs'; paths: string[] }
  | { type: 'engine-stopped'; message: string };
