import { execFile } from 'node:child_process';
import { cp, lstat, mkdir, rm, symlink } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { promisify } from 'node:util';

/** All of the app's resources that the command line needs. */
const PARTS = ['bin', 'node', 'app.asar.unpacked'];

const LINK_AS_ADMINISTRATOR = `on run {program, folderPath, linkPath}
  do shell script "mkdir -p " & quoted form of folderPath & " && ln -sfn " & quoted form of program & " " & quoted form of linkPath with administrator privileges
end run`;

/** Replaces an earlier copy. */
export async function copyCommand(resources: string, folder: string): Promise<void> {
  for (const part of PARTS) {
    await rm(join(folder, part), { recursive: true, force: true });
    await cp(join(resources, part), join(folder, part), { recursive: true });
  }
}

/** Replaces another link, but never a file. */
export async function linkCommand(resources: string, link: string): Promise<void> {
  const program = join(resources, 'bin', 'coldframe');
  const existing = await lstat(link).catch(() => null);
  if (existing && !existing.isSymbolicLink()) throw new Error(`${link} exists, and is not a link.`);
  try {
    await mkdir(dirname(link), { recursive: true });
    await rm(link, { force: true });
    await symlink(program, link);
  } catch (error) {
    if (process.platform !== 'darwin') throw error;
    const paths = [program, dirname(link), link];
    await promisify(execFile)('/usr/bin/osascript', ['-e', LINK_AS_ADMINISTRATOR, ...paths]);
  }
}
