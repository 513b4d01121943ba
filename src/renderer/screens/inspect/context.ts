import {
  inject,
  provide,
  ref,
  shallowRef,
  watch,
  type InjectionKey,
  type Ref,
  type ShallowRef,
} from 'vue';
import type { FileRef } from '../../../contract/requests.js';
import type { BytePlace, SamplePlace } from '../../../contract/inspect.js';

export type Place = SamplePlace | (BytePlace & { kind: 'byte' });

/** `isMarked` is false where the place is only the start of what is in view. */
export interface Here {
  place: Place;
  isMarked: boolean;
}

/** What the Inspect screen tells its views. */
export interface Surroundings {
  /** Changes whenever the views must read again. */
  file: () => FileRef & { reading: string };
  /** The folder or file on disk that the original is read from. */
  source: () => string;
  /** Whether the comparison found anything that the view on show can mark. */
  expectsDifferences: () => boolean;
  onDifferenceSeen: () => void;
}

export interface InspectContext extends Surroundings {
  /** Where the view on show is. */
  here: ShallowRef<Here | null>;
  /** Where a view is to go. The view of its kind takes it. */
  target: ShallowRef<Place | null>;
  /** State that outlasts a change of view. */
  kept<Value>(name: string, initial: Value): Ref<Value>;
  /** Drops all of that, for other samples. */
  forget(): void;
}

const CONTEXT: InjectionKey<InspectContext> = Symbol();

export function provideContext(surroundings: Surroundings): InspectContext {
  const state = new Map<string, Ref>();
  const context: InspectContext = {
    ...surroundings,
    here: shallowRef(null),
    target: shallowRef(null),
    kept(name, initial) {
      const held = state.get(name) ?? ref(initial);
      state.set(name, held);
      return held;
    },
    forget() {
      state.clear();
      context.here.value = context.target.value = null;
    },
  };
  provide(CONTEXT, context);
  return context;
}

export function useContext(): InspectContext {
  return inject(CONTEXT) as InspectContext;
}

/** Makes a view say where it is, and go where it is sent. */
export function usePlace<Kind extends Place['kind']>(
  kind: Kind,
  where: () => Here,
  go: (place: Extract<Place, { kind: Kind }>) => void,
): void {
  const { here, target } = useContext();
  watch(
    target,
    (place) => {
      if (place?.kind !== kind) return;
      target.value = null;
      go(place as Extract<Place, { kind: Kind }>);
    },
    { immediate: true },
  );
  watch(where, (now) => (here.value = now), { immediate: true });
}
