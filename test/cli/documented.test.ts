import { spawnSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { writeSampleLab } from '../../src/engine/index.js';
import { CLI } from '../support/cli.js';
import { scratchFolder } from '../support/files.js';
import { needs } from '../support/platform.js';

it.each(['docs/cli.md', 'docs/first-archive.md'])('runs every command in %s', async (page) => {
  needs('Unix tools');
  const cwd = scratchFolder();
  await writeSampleLab(join(cwd, 'study'));
  const blocks = readFileSync(page, 'utf8').matchAll(/```sh\n([^]*?)```/g);
  const commands = [...blocks].flatMap(([, block]) => block!.trim().split('\n'));
  expect(commands.length).toBeGreaterThan(5);
  for (const command of commands) {
    const script = `set -o pipefail; coldframe() { "$0" "$CLI" "$@"; }; ${command}`;
    const { status, stderr } = spawnSync('bash', ['-c', script, process.execPath], {
      cwd,
      env: { ...process.env, CLI },
      encoding: 'utf8',
    });
    expect({ command, status, stderr }).toEqual({ command, status: 0, stderr: '' });
  }
});
