// What cutting into parts costs in room.
import { readdirSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { sum } from '../src/engine/base/collections.js';
import { grouped } from '../src/engine/base/wording.js';
import { pack } from '../src/engine/index.js';
import { CORPUS, SCRATCH, printTable } from './support/measure.js';

const PART_BYTES = 12 * 1024 * 1024;
const KINDS = ['eeg', 'ct', 'genome'];

const rows = [];
for (const kinds of [...KINDS.map((kind) => [kind]), KINDS]) {
  const sources = kinds.map((kind) => join(CORPUS, kind));
  const [archive = '', set = ''] = ['cfa', 'cfs'].map((ending) =>
    join(SCRATCH, `${kinds.join('-')}.${ending}`),
  );
  const { archiveBytes } = await pack(sources, archive);
  const { entries } = await pack(sources, set, { partSize: PART_BYTES });
  const sizes = readdirSync(set).map((name) => statSync(join(set, name)).size);
  const partsByFolder = new Map<string, Set<string>>();
  for (const { path, parts } of entries.filter(({ type }) => type === 'file')) {
    const folder = path.split('/', 2).join('/');
    partsByFolder.set(folder, new Set([...(partsByFolder.get(folder) ?? []), ...parts]));
  }
  const cut = [...partsByFolder.values()].filter(({ size }) => size > 1).length;
  const setBytes = sum(sizes, (size) => size);
  rows.push([
    kinds.join(', '),
    grouped(archiveBytes),
    grouped(setBytes),
    (setBytes / archiveBytes).toFixed(3),
    sizes.length - 1,
    `${cut} of ${partsByFolder.size}`,
  ]);
}
printTable(
  ['Data', 'One archive', 'Set, with its index', 'Share', 'Parts', 'Folders in more than one part'],
  rows,
);
