import type { Bridge } from '../../contract/bridge.js';
import type { AppEvent } from '../../contract/events.js';
import type { HostReplies, Outcome, Replies } from '../../contract/replies.js';
import type { HostRequests, RequestName, Requests } from '../../contract/requests.js';
import { onScopeDispose } from 'vue';

declare global {
  interface Window {
    coldframe: Bridge;
  }
}

export function request<Name extends RequestName>(
  name: Name,
  input: Requests[Name],
): Promise<Outcome<Replies[Name]>> {
  // Reactive proxies cannot cross the bridge.
  return window.coldframe.request(name, input && JSON.parse(JSON.stringify(input)));
}

/** Asks main. It refuses only what the window should never have asked, so that throws. */
export async function ask<Name extends keyof HostRequests>(
  name: Name,
  ...[input]: HostRequests[Name] extends undefined ? [] : [HostRequests[Name]]
): Promise<HostReplies[Name]> {
  const outcome = await request(name, input as Requests[Name]);
  if (!outcome.ok) throw new Error(outcome.failure.message);
  return outcome.value;
}

const listeners = new Set<(event: AppEvent) => void>();
window.coldframe.listen((event) => listeners.forEach((listener) => listener(event)));

/** Listens for as long as the calling component or store lives. */
export function onAppEvent<Type extends AppEvent['type']>(
  type: Type,
  handle: (event: Extract<AppEvent, { type: Type }>) => void,
): void {
  const listener = (event: AppEvent): void => {
    if (event.type === type) handle(event as Extract<AppEvent, { type: Type }>);
  };
  listeners.add(listener);
  onScopeDispose(() => listeners.delete(listener));
}
