// "The folder" of docs/format/sets.md. Paths here are bytes, read as Latin-1.
import { readdirSync, statSync, type Stats } from 'node:fs';
import { basename, dirname, sep } from 'node:path';

const INDEX_NAME = 'index.cfi';

const bytesOf = (path: string): Buffer => Buffer.from(path, 'latin1');
const statsOf = (path: string): Stats | undefined =>
  statSync(bytesOf(path), { throwIfNoEntry: false });

export class SetFolder {
  readonly index: string;

  private constructor(private readonly path: string) {
    this.index = this.pathOf(INDEX_NAME);
  }

  /** A set is named by its folder or by its index. */
  static named(path: string): SetFolder | undefined {
    if (statsOf(path)?.isDirectory()) return new SetFolder(path);
    return basename(path) === INDEX_NAME ? new SetFolder(dirname(path)) : undefined;
  }

  get hasIndex(): boolean {
    return this.has(INDEX_NAME);
  }

  pathOf(name: string): string {
    return this.path + sep + name;
  }

  has(name: string): boolean {
    return statsOf(this.pathOf(name))?.isFile() ?? false;
  }

  /** The names of all that may be parts. */
  archives(): string[] {
    const names = readdirSync(bytesOf(this.path), 'latin1');
    return names.filter((name) => name.endsWith('.cfa') && this.has(name)).sort();
  }
}
