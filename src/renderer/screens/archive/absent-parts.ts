import { watch } from 'vue';
import type { Selection } from '../../../contract/requests.js';
import type { AbsentParts } from '../../../contract/sets.js';
import { type Query, useQuery } from '../../lib/query.js';
import { useArchive } from '../../stores/archive.js';

/** The parts that a selection, or everything, needs and lacks. It follows them as they arrive. */
export function useAbsentParts(selection: () => Selection | undefined): Query<AbsentParts | null> {
  const archive = useArchive();
  const query = useQuery('absentParts', () =>
    archive.view && archive.summary?.absent ? { ...archive.view, selection: selection() } : null,
  );
  watch(() => archive.revision, query.refresh);
  return query;
}
