// The files of a plan, one by one.
import { PAGE_ROWS } from '../contract/paging.js';
import { factsOf, type LayoutGroup } from '../contract/plan.js';
import type { EngineRequests } from '../contract/requests.js';
import { groupsOf } from '../engine/base/collections.js';
import type { SurveyedFile } from '../engine/index.js';
import type { Call, Handlers } from './call.js';
import { nameListHandlers } from './name-lists.js';
import { compareNaturally } from './natural-order.js';
import type { Scanned, Surveys } from './surveys.js';
import { searchable } from './table.js';

/** The groups of headerless files by their keys, the largest first. */
export function layoutGroupsOf({ found, layoutGroups, stated }: Scanned): Map<string, LayoutGroup> {
  const keyOf = ({ path }: SurveyedFile): string => layoutGroups.get(path) ?? '';
  const headerless = found.entries.filter(({ path }) => layoutGroups.has(path));
  const groups = groupsOf(headerless, keyOf).flatMap((files): LayoutGroup[] => {
    const variants = groupsOf(files, ({ path }) => stated.get(path));
    const [usual = []] = variants.sort((a, b) => b.length - a.length);
    const misfit = files.find(({ path, reason }) => stated.has(path) && reason !== null);
    return usual.slice(0, 1).map(({ path, summary, layout }) => ({
      key: layoutGroups.get(path) ?? '',
      files: files.length,
      bytes: files.reduce((sum, { bytes }) => sum + bytes, 0),
      example: path,
      layout: stated.get(path) ?? layout,
      isStated: stated.has(path),
      summary,
      exceptions: files.length - usual.length,
      problem: misfit ? { path: misfit.path, reason: misfit.reason ?? '' } : null,
    }));
  });
  return new Map(groups.sort((a, b) => b.bytes - a.bytes).map((group) => [group.key, group]));
}

/** Kept, since each page of a list asks again. */
const sorted = new WeakMap<SurveyedFile[], SurveyedFile[]>();

function inNaturalOrder(files: SurveyedFile[]): SurveyedFile[] {
  const ordered = sorted.get(files) ?? files.toSorted((a, b) => compareNaturally(a.path, b.path));
  sorted.set(files, ordered);
  return ordered;
}

export function plannedFileHandlers(surveys: Surveys): Handlers<'plannedFiles' | 'savePlanned'> {
  async function select(
    { kind, search, sources, scan }: Omit<EngineRequests['plannedFiles'], 'offset'>,
    call: Call,
  ): Promise<{ scanned: Scanned; files: SurveyedFile[] }> {
    const scanned = await surveys.get({ sources, scan }, call);
    const wanted = searchable(search.trim());
    const files = inNaturalOrder(scanned.found.entries).filter(
      (file) =>
        (kind === 'headerless' ? scanned.layoutGroups.has(file.path) : file.kind === kind) &&
        (wanted === '' || searchable(file.path).includes(wanted)),
    );
    return { scanned, files };
  }

  return {
    async plannedFiles({ offset, ...request }, call) {
      const { scanned, files } = await select(request, call);
      const groups = layoutGroupsOf(scanned);
      const rows = files.slice(offset, offset + PAGE_ROWS).map((file) => ({
        ...file,
        layout: scanned.stated.get(file.path) ?? file.layout,
        group: groups.get(scanned.layoutGroups.get(file.path) ?? '') ?? null,
      }));
      return { total: files.length, rows };
    },

    async savePlanned({ output, ...request }, call) {
      const { files } = await select(request, call);
      const names = files.map((file) => ({ path: file.path, reason: factsOf(file) }));
      return nameListHandlers.saveNames({ names, output }, call);
    },
  };
}
