import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { text } from 'node:stream/consumers';
import { onTestFinished } from 'vitest';
import { whyNoMount } from '../../src/engine/commands/mount/mount-point.js';
import { mount, type MountOptions } from '../../src/engine/index.js';
import { CLI } from './cli.js';

export const CAN_MOUNT = whyNoMount() === null;

export function isMounted(folder: string) {
  return readFileSync('/proc/mounts', 'utf8').includes(` ${folder} `);
}

/** Mounts beside the archive, until the test ends. */
export async function mounted(archive: string, options?: MountOptions) {
  const result = await mount(archive, join(dirname(archive), 'mounted'), options);
  onTestFinished(async () => void (await result.unmount()));
  return result;
}

/** Runs `coldframe mount` as a shell would, in a process group of its own, until it says that it is ready. */
export async function mountProcess(archive: string, folder: string, ...flags: string[]) {
  const child = spawn(process.execPath, [CLI, 'mount', archive, folder, ...flags], {
    detached: true,
  });
  const ended = Promise.all([once(child, 'close'), text(child.stderr)]).then(([[status], err]) => ({
    status: status as number | null,
    err,
  }));
  onTestFinished(async () => void (child.kill(), await ended));
  await Promise.race([once(child.stdout, 'data'), ended]);
  child.stdout.resume();
  return { pid: child.pid!, ended };
}
