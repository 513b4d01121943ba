// What a test may need that a system lacks. Such a test is skipped there, with the reason.
import { spawnSync } from 'node:child_process';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { TestRunner } from 'vitest';
import { canLinkAt } from '../../src/engine/store/links.js';

export const ON_WINDOWS = process.platform === 'win32';
export const HAS_LINKS = !ON_WINDOWS || canLinkAt(join(tmpdir(), `coldframe-link-${process.pid}`));
export const HAS_ANY_NAMES = process.platform === 'linux';

const NEEDS = {
  links: [HAS_LINKS, 'Symbolic links cannot be made here.'],
  modes: [!ON_WINDOWS, 'Windows has no permission bits.'],
  'any names': [HAS_ANY_NAMES, 'Its files have names that only Linux allows.'],
  'Unix tools': [!ON_WINDOWS, 'It runs a Unix shell or Unix tools.'],
  'Unix paths': [!ON_WINDOWS, 'Windows settles .. by the text of a path, whatever its links.'],
  Windows: [ON_WINDOWS, 'It is about what Windows alone does.'],
} as const;

/** Skips the running test, unless the system has all of these. */
export function needs(...all: (keyof typeof NEEDS)[]) {
  for (const [isMet, reason] of all.map((need) => NEEDS[need]))
    if (!isMet) TestRunner.getCurrentTest()!.context.skip(reason);
}

/** Skips the running test on a Windows that lacks the program. Elsewhere, the test is to fail. */
export function needsProgram(name: string) {
  if (ON_WINDOWS && spawnSync(name, ['--version'], { input: '' }).error)
    TestRunner.getCurrentTest()?.context.skip(`It needs ${name}.`);
}
