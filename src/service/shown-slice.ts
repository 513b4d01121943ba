import type { Pixels, ShownSlice } from '../contract/inspect.js';
import type { Section, SectionRequest } from '../engine/inspect/viewer.js';

function narrowed(values: Float32Array): Pixels {
  const narrow = new Int16Array(values.length);
  for (let at = 0; at < values.length; at++) {
    narrow[at] = values[at] as number;
    if (narrow[at] !== values[at]) return values;
  }
  return narrow;
}

export function shownSlice(section: Section, { plane, index, volume }: SectionRequest): ShownSlice {
  const { path, width, height, step, colour, spacing, edges, range, original, differs } = section;
  const { area, whole, isToScale, originalProblem } = section;
  return {
    ...{ plane, index, volume, path, width, height, step, colour, spacing, edges, range },
    ...{ area, whole, isToScale, originalProblem },
    restored: narrowed(section.restored),
    original: original && narrowed(original),
    differs: differs?.includes(1) ? differs : null,
  };
}
