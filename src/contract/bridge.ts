import type { AppEvent } from './events.js';
import type { Outcome, Replies } from './replies.js';
import type { RequestName, Requests } from './requests.js';

export const CHANNELS = { request: 'request', drop: 'drop', event: 'event' } as const;

/** All that the page can reach outside itself, as `window.coldframe`. */
export interface Bridge {
  request<Name extends RequestName>(
    name: Name,
    input: Requests[Name],
  ): Promise<Outcome<Replies[Name]>>;
  /** Takes files, not paths: only a real drop yields a file that has a path. */
  drop(files: File[]): void;
  listen(listener: (event: AppEvent) => void): void;
}
