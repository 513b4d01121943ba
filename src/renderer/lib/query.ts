import { computed, onScopeDispose, shallowReactive, watch } from 'vue';
import type { EngineReplies, Failure } from '../../contract/replies.js';
import type { EngineRequests, Requests } from '../../contract/requests.js';
import type { Progress } from '../../contract/vocabulary.js';
import { ask, onAppEvent, request } from './bridge.js';

export interface Query<Value> {
  /** The last answer, which stays until the next one comes. */
  value: Value | null;
  failure: Failure | null;
  pending: boolean;
  progress: Progress | null;
  /** Forgets the answer, and asks again. */
  refresh(): void;
}

/**
 * Keeps the engine's answer to a changing question. One request is out at a time, and the newest
 * question follows it. A null question asks nothing. A `slow` request is cancelled once outdated.
 */
export function useQuery<Name extends keyof EngineRequests>(
  name: Name,
  question: () => EngineRequests[Name] | null,
  { slow = false } = {},
): Query<EngineReplies[Name]> {
  const key = computed(() => JSON.stringify(question()) ?? '');
  let answeredKey: string | null = null;
  let outdated = false;
  let disposed = false;

  const query: Query<EngineReplies[Name]> = shallowReactive({
    value: null,
    failure: null,
    pending: false,
    progress: null,
    refresh() {
      answeredKey = query.value = query.failure = null;
      update();
    },
  });

  async function run(): Promise<void> {
    query.pending = true;
    while (!disposed && question() !== null && key.value !== answeredKey) {
      const askedKey = key.value;
      outdated = false;
      query.progress = null;
      const outcome = await request(name, question() as Requests[Name]);
      if (outdated && slow) continue;
      answeredKey = outdated ? null : askedKey;
      query.value = outcome.ok ? outcome.value : null;
      query.failure = outcome.ok ? null : outcome.failure;
    }
    query.pending = false;
  }

  function interrupt(): void {
    outdated = true;
    if (slow && query.pending) void ask('cancel', { request: name });
  }

  function update(): void {
    if (query.pending) interrupt();
    else void run();
  }

  watch(key, update, { immediate: true });
  onAppEvent('progress', (event) => {
    if (event.request === name) query.progress = event.progress;
  });
  onScopeDispose(() => {
    disposed = true;
    interrupt();
  });
  return query;
}
