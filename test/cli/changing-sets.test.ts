import * as fs from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { QUICK } from '../support/changed-sets.js';
import { coldframe } from '../support/cli.js';
import { packedSet, partsIn, subjects } from '../support/sets.js';

test('the command line says which parts a change needs and replaces, and what an index lacks', async () => {
  const { set } = await packedSet(subjects(4), QUICK);
  const [first, last] = partsIn(set) as [string, string];
  fs.rmSync(join(set, last));
  expect(coldframe(['remove', set, 'lab/sub-13', '--dry-run', '-q']).out).toContain(
    `Would write again: ${last} (not here)`,
  );
  const { out } = coldframe(['remove', `${set}/`, 'lab/sub-10']);
  expect(out).toContain(`Replaced: ${first} by ${partsIn(set)[0]}`);
  const problem = expect.stringContaining(`Part ${last} is missing`);
  expect(coldframe(['reindex', set])).toMatchObject({ status: 4, err: problem });
  expect(coldframe(['reindex', set, '--force'])).toMatchObject({ status: 3, err: problem });
});
