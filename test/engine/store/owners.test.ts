import { execFileSync, spawnSync } from 'node:child_process';
import * as fs from 'node:fs';
import { join, resolve } from 'node:path';
import { describe, expect, it } from 'vitest';
import { add, exportFiles, extract, list, pack, remove } from '../../../src/engine/index.js';
import { modeWithout } from '../../../src/engine/store/owners/access-list.js';
import { USERS } from '../../../src/engine/store/owners/accounts.js';
import type { Grant } from '../../../src/engine/store/owners/ownership.js';
import { CLI } from '../../support/cli.js';
import { hasProgram } from '../../support/exports.js';
import { scratchFolder, writeTree } from '../../support/files.js';

const hasTools = ['setfacl', 'setfattr'].every(
  (tool) => spawnSync(tool, ['--version']).status === 0,
);
const canGiveAway = process.platform === 'linux' && process.getuid?.() === 0 && hasTools;
/** Debian has the first two accounts. Nobody has the number. */
const [DAEMON, BIN, UNNAMED] = [1, 2, 54321];

const shell = (cwd: string, script: string) =>
  execFileSync('sh', ['-ec', script], { cwd, encoding: 'latin1' });

/** What the system's own tools say of every path. */
const described = (cwd: string) =>
  shell(
    cwd,
    `for path in $(find lab | sort); do
       stat -c '%n %U:%G %u:%g %a' $path; getfattr -h -d -m - -e hex $path
     done`,
  );
const modeOf = (path: string) => (fs.statSync(path).mode & 0o7777).toString(8);

function lab() {
  const root = scratchFolder();
  writeTree(join(root, 'lab'), { plain: 'a', listed: 'b', noted: 'c', 'shared/old': 'd' });
  fs.writeFileSync(join(root, 'lab/long'), Buffer.alloc(9 << 20, 'long'));
  shell(
    join(root, 'lab'),
    `ln -s plain link; ln noted second
     setfattr -n user.subject -v 'sub-01' noted; setfattr -n user.empty noted
     setfattr -n "user.$(printf '\\377')" -v 0x00ff00 long; setfattr -n user.site -v B shared
     chown -h daemon:bin plain link shared; chown ${UNNAMED}:${UNNAMED} long
     chmod 640 plain; chmod 444 noted; chmod 600 listed; chmod 2750 shared
     setfacl -m u:daemon:rw,g:${UNNAMED}:r listed; setfacl -m d:u:bin:rx shared`,
  );
  return {
    root,
    source: join(root, 'lab'),
    archive: join(root, 'lab.cfa'),
    out: join(root, 'out'),
  };
}

describe.runIf(canGiveAway)('owners, access lists and extended attributes', () => {
  it.each(
    [
      ['tar', "--acls --xattrs --xattrs-include='*'"],
      ['bsdtar', ''],
    ].filter(([program]) => hasProgram(program!)),
  )('come back from an export through %s', async (program, flags) => {
    const { root, source, archive, out } = lab();
    shell(source, `chown 3000000:3000001 long`);
    await pack([source], archive);
    await exportFiles(archive, join(root, 'lab.tar'));
    shell(root, `mkdir out; ${program} ${flags} -xpf lab.tar -C out`);
    expect(described(out)).toBe(described(root));

    await exportFiles(archive, join(root, 'bare.tar'), { skipOwners: true });
    expect(fs.readFileSync(join(root, 'bare.tar'), 'latin1')).not.toMatch(/daemon|sub-01/);
    shell(root, `mkdir bare; ${program} -xpf bare.tar -C bare`);
    expect(modeOf(join(root, 'bare/lab/listed'))).toBe('600');
  });

  it('come back as they were, in a folder that hands down a list, and after a removal', async () => {
    const { root, source, archive, out } = lab();
    await pack([source, writeTree(join(root, 'other'), { file: 'e' })], archive);
    await remove(archive, ['other']);
    shell(root, 'mkdir out; setfacl -m d:u:sys:rwx out');
    expect(await extract(archive, out)).toMatchObject({ notRestored: [], warnings: [] });
    expect(described(out)).toBe(described(root));
  });

  it('are listed', async () => {
    const { source, archive } = lab();
    await pack([source], archive);
    const entries = new Map((await list(archive)).entries.map((entry) => [entry.path, entry]));
    expect(entries.get('lab/plain')).toMatchObject({
      owner: 'daemon',
      group: 'bin',
      accessList: null,
    });
    expect(entries.get('lab/long')).toMatchObject({ owner: `${UNNAMED}` });
    expect(entries.get('lab/noted')?.attributes).toEqual(['user.empty', 'user.subject']);
    expect(entries.get('lab/listed')?.accessList).toBe(
      `user::rw-,user:daemon:rw-,group::---,group:${UNNAMED}:r--,mask::rw-,other::---`,
    );
  });

  it('are named where the user may not restore them, and nobody gains by that', async () => {
    const { source, archive, out } = lab();
    await pack([source], archive);
    const command = [process.execPath, CLI, 'extract', archive, '-o', out, '--json'];
    const { status, stdout } = spawnSync('setpriv', ['--bounding-set=-chown', ...command]);
    expect(status).toBe(0);
    const paths = ['lab/link', 'lab/long', 'lab/plain', 'lab/shared'];
    expect(JSON.parse(String(stdout)).notRestored).toEqual([
      { what: 'group', paths },
      { what: 'owner', paths },
    ]);
    expect(modeOf(join(out, 'lab/plain'))).toBe('600');
    expect(shell(out, 'getfattr --only-values -n user.subject lab/noted')).toBe('sub-01');
  });

  it('never grant a program privileges', async () => {
    const { source, archive, out } = lab();
    shell(
      source,
      'setfattr -n security.capability -v 0x0100000200200000000000000000000000000000 listed',
    );
    await pack([source], archive);
    const { notRestored } = await extract(archive, out);
    expect(notRestored).toEqual([{ what: 'attribute security.capability', paths: ['lab/listed'] }]);
    expect(described(out)).not.toContain('capability');
  });

  it.each(['pack', 'extract', 'the receiver'])(
    'are left out by %s, with no mask taken for a mode',
    async (step) => {
      const { source, archive, out } = lab();
      await pack([source], archive, { skipOwners: step === 'pack' });
      if (step !== 'the receiver') await extract(archive, out, { skipOwners: step === 'extract' });
      else {
        const receiver = [resolve('dist/receiver.cjs'), 'extract', archive, '-o', out];
        const { status, stderr } = spawnSync(process.execPath, receiver, { encoding: 'utf8' });
        expect([status, stderr]).toEqual([0, expect.stringMatching(/without their owners.*: 7\n/)]);
        expect(modeOf(join(out, 'lab/plain'))).toBe('600');
      }
      expect(described(out)).not.toMatch(/daemon|user\.|posix_acl/);
      expect(modeOf(join(out, 'lab/listed'))).toBe('600');
    },
  );

  it('are brought up to date by add, which otherwise makes no commit', async () => {
    const { root, source, archive, out } = lab();
    await pack([source], archive);
    expect((await add(archive, [source])).commit).toBe(1);
    shell(
      source,
      'setfacl -x u:daemon listed; chown -h bin plain link; setfattr -x user.site shared',
    );
    expect((await add(archive, [source])).commit).toBe(2);
    await extract(archive, out);
    expect(described(out)).toBe(described(root));
  });

  it.each([
    ['its name, whatever its number was', { id: BIN, name: 'daemon' }, DAEMON],
    ['its number, if that is nobody here', { id: UNNAMED, name: 'no-such-user' }, UNNAMED],
    ['its number, if it had no name', { id: BIN, name: '' }, BIN],
    ['nothing, if its number is someone else here', { id: BIN, name: 'no-such-user' }, undefined],
  ])('find an account by %s', (_how, account, id) => {
    expect(USERS.idOf(account)).toBe(id);
  });
});

it.each([
  ['a mask that is wider than the group', 0o664, { 'own-group': 4, user: 6 }, 0o644],
  ['a user who is kept out', 0o644, { 'own-group': 4, user: 0 }, 0o600],
  ['a group that is kept out', 0o644, { 'own-group': 4, group: 0 }, 0o640],
])('a mode stands in for a list with %s', (_name, mode, rights, narrowed) => {
  const grants = Object.entries(rights).map(([to, bits]) => ({ to, rights: bits }) as Grant);
  expect(modeWithout(grants, mode)).toBe(narrowed);
});
