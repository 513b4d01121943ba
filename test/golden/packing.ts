import * as fs from 'node:fs';
import { dirname, join } from 'node:path';
import { pack, type PackOptions } from '../../src/engine/index.js';
import type { Samples } from './samples.js';

/** Builds an archive from `folder`/lab, and leaves there what the archive should restore. */
export type Recipe = (folder: string, archive: string) => Promise<unknown>;

/** Fixed times make the same archive each time. */
export function write(folder: string, { files }: Samples) {
  const lab = join(folder, 'lab');
  for (const [name, bytes] of Object.entries(files)) {
    const path = join(lab, name);
    fs.mkdirSync(dirname(path), { recursive: true });
    fs.writeFileSync(path, bytes);
  }
  for (const name of ['.', ...fs.readdirSync(lab, { recursive: true, encoding: 'utf8' })]) {
    fs.lutimesSync(join(lab, name), 1e9, 1e9);
  }
  return [lab];
}

export function packing(make: () => Samples, options: PackOptions = {}): Recipe {
  return (folder, archive) => {
    const samples = make();
    const layouts = Object.entries(samples.layouts ?? {}).map(([name, as]) => [`lab/${name}`, as]);
    const layoutByPath = Object.fromEntries(layouts);
    return pack(write(folder, samples), archive, {
      threads: 1,
      skipOwners: true,
      layoutByPath,
      ...options,
    });
  };
}
