import { spawnSync } from 'node:child_process';
import * as fs from 'node:fs';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { expect, it } from 'vitest';
import * as engine from '../../src/engine/index.js';
import { onDisk } from '../../src/engine/base/path-text.js';
import { CLI } from '../support/cli.js';
import { scratchFolder, writeTree } from '../support/files.js';
import { needs } from '../support/platform.js';

function shell(cwd: string, script: string) {
  const prelude = `set -e; coldframe() { "$0" "$CLI" "$@"; }; X=$'\\xff';`;
  const env = { ...process.env, CLI };
  const { status, stdout, stderr } = spawnSync('bash', ['-c', prelude + script, process.execPath], {
    cwd,
    env,
    encoding: 'utf8',
  });
  return { status, stdout, stderr };
}

it.runIf(process.platform === 'linux')('takes names that are not UTF-8 as arguments', () => {
  const script = `mkdir in$X; cd in$X; mkdir s$X; echo one > s$X/a$X; echo two > s$X/b$X; touch s$X/c$X
    { coldframe pack s$X -o a$X.cfa --exclude c$X 2>&1
      coldframe extract a$X.cfa s$X/a$X --output=o$X
      coldframe remove a$X.cfa s$X/a$X
      coldframe report a$X.cfa --format sha256sum -o r$X; } > /dev/null
    cat o$X/s$X/*; coldframe cat a$X.cfa s$X/b$X; grep -ac '^[^#]' r$X`;
  expect(shell(scratchFolder(), script)).toEqual({
    status: 0,
    stdout: 'one\ntwo\n1\n',
    stderr: '',
  });
});

it('takes a name as it is printed, unless something has that very name', () => {
  needs('any names');
  const script = String.raw`mkdir s$X; echo raw | tee s$X/a$X > s$X/b$X; echo literal > s$X/'b\xff'; mv s$X/b* .
    coldframe pack 's\xff' b$X 'b\xff' -o a.cfa > /dev/null
    coldframe cat a.cfa 's\xff/a\xff'; coldframe cat a.cfa 'b\xff'
    coldframe remove a.cfa 's\xff/a\xff' 'b\xff' > /dev/null 2>&1
    coldframe report a.cfa --format md5sum | md5sum -c | wc -l; coldframe cat a.cfa b$X`;
  expect(shell(scratchFolder(), script)).toEqual({
    status: 0,
    stdout: 'raw\nliteral\n1\nraw\n',
    stderr: '',
  });
});

it('takes such names in every function of the API', async () => {
  needs('any names');
  const folder = join(scratchFolder(), 'in\udcff');
  const at = (name: string) => join(folder, `${name}\udcfe`);
  fs.renameSync(
    writeTree(join(folder, '../plain'), { 'z.gz': gzipSync('text'.repeat(9999)) }),
    onDisk(folder),
  );
  fs.mkdirSync(onDisk(at('study')));
  fs.renameSync(onDisk(join(folder, 'z.gz')), onDisk(join(at('study'), '\udcfd.gz')));
  fs.writeFileSync(onDisk(at('more')), 'more');
  const archive = at('archive');
  expect((await engine.survey([at('study')])).files).toBe(1);
  await engine.pack([at('study')], archive);
  await engine.add(archive, [at('more')]);
  await engine.protect(archive, 10);
  expect((await engine.remove(archive, ['more\udcfe'])).removed).toEqual(['more\udcfe']);
  await engine.repair(archive, at('mended'));
  await engine.extract(at('mended'), at('out'), { paths: ['study\udcfe/\udcfd.gz'] });
  expect(await engine.verify(archive, { against: [at('out')] })).toMatchObject({
    ok: true,
    differences: { identical: 1 },
  });
});
