import type { ProgressEvent } from './events.js';
import type { Outcome } from './replies.js';
import type { EngineRequests } from './requests.js';

export type ToService =
  | { type: 'request'; id: number; name: keyof EngineRequests; input: unknown; replaces?: string }
  | { type: 'cancel'; id: number };

export type FromService = { type: 'reply'; id: number; outcome: Outcome<unknown> } | ProgressEvent;
