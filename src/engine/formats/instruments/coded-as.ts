import { sum } from '../../base/collections.js';
import type { Region } from '../../layout/shape.js';
import type { NamedArray, Reading } from '../reading.js';

export type View = ReturnType<NamedArray['view']>;

export function namedView(name: string, view: View): NamedArray {
  return { name, bytes: sum(view.regions ?? [], ({ length }) => length), view: () => view };
}

/** For samples that are coded in another shape than the one in which they are shown. */
export function codedAs(regions: Region[], view: View): Reading {
  return { summary: view.summary, regions, arrays: () => [namedView('', view)] };
}
