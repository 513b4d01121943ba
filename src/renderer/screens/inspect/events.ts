import { computed, type ComputedRef } from 'vue';
import type { EventList, RecordingEvent, Sides } from '../../../contract/inspect.js';
import { useQuery, type Query } from '../../lib/query.js';
import { useContext } from './context.js';
import type { Side } from './sides.js';

const keyOf = ({ time, duration, text }: RecordingEvent): string => `${time} ${duration} ${text}`;

function without(events: RecordingEvent[], others: RecordingEvent[]): RecordingEvent[] {
  const keys = new Set(others.map(keyOf));
  return events.filter((event) => !keys.has(keyOf(event)));
}

/** Each pane's events, in order of time. The difference's are those that only one side has. */
export function useEvents(): {
  listed: Query<Sides<EventList>>;
  events: ComputedRef<Record<Side, RecordingEvent[]>>;
} {
  const listed = useQuery('events', useContext().file, { slow: true });
  const events = computed(() => {
    const restored = listed.value?.restored.events ?? [];
    // While they are read again, the original's last events may no longer be true.
    const original = listed.pending ? undefined : listed.value?.original?.events;
    if (!original) return { restored, original: [], difference: [] };
    const difference = [...without(original, restored), ...without(restored, original)];
    return { restored, original, difference: difference.sort((a, b) => a.time - b.time) };
  });
  return { listed, events };
}
