// Another job changes the archive after the window's last look, and before its own job opens it.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { add, list, pack } from '../../src/engine/index.js';
import { Archives } from '../../src/service/archives.js';
import { writeTree } from '../support/files.js';
import { allOf, session } from './session.js';

function afterNextLook(change: () => Promise<unknown>) {
  const spy = vi.spyOn(Archives.prototype, 'reread');
  onTestFinished(() => spy.mockRestore());
  spy.mockImplementationOnce(async function (this: Archives, view) {
    const open = await this.reread(view);
    await change();
    return open;
  });
}

describe.each([undefined, 2 ** 24])('part size %s', (partSize) => {
  test('Remove erases no file that was added meanwhile', async () => {
    const app = session({ 'sub-01/a': '1', b: '2' }, partSize);
    const chosen = { ...(await app.pack()), selection: allOf({ search: 'sub-01' }) };
    const { fingerprint } = await app.ask('previewRemoval', chosen);
    afterNextLook(() => add(app.archive, [writeTree(app.lab, { 'sub-01/new': '3' })]));
    await expect(app.ask('remove', { ...chosen, fingerprint })).rejects.toThrow('has changed');
    expect((await list(app.archive)).entries.map(({ path }) => path)).toContain('lab/sub-01/new');
  });

  test.each(['restore', 'export'] as const)(
    '%s takes nothing from another archive',
    async (job) => {
      const app = session({ a: 'packed' }, partSize);
      const view = await app.pack();
      writeTree(app.lab, { a: 'edited' });
      const chosen = { ...view, target: app.folder };
      const { fingerprint } = await app.ask('previewRestore', chosen);
      const other = writeTree(join(app.folder, 'other', 'lab'), { a: 'other' });
      afterNextLook(() => pack([other], app.archive, { partSize, force: true }));
      const output = join(app.folder, 'out.tar');
      await expect(
        job === 'restore'
          ? app.ask(job, { ...chosen, force: true, fingerprint })
          : app.ask(job, { ...view, output, format: 'tar', followLinks: false }),
      ).rejects.toThrow('has changed');
      expect(readFileSync(join(app.lab, 'a'), 'utf8')).toBe('edited');
    },
  );
});

test.each(['openCopy', 'report'] as const)('%s reads no other archive', async (job) => {
  const app = session({ a: 'packed' });
  const view = await app.pack();
  const other = writeTree(join(app.folder, 'other', 'lab'), { a: 'other' });
  afterNextLook(() => pack([other], app.archive, { force: true }));
  onTestFinished(() => app.ask('closeOpened', {}));
  await expect(
    job === 'report'
      ? app.ask(job, { ...view, format: 'sha256sum', output: join(app.folder, 'sums') })
      : app.ask(job, { ...view, path: 'lab/a' }),
  ).rejects.toThrow('has changed');
});
