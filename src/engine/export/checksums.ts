import { pathBytes } from '../path-text.js';
import type { PathText } from '../reports.js';

const ESCAPES: Record<string, string> = { '\\': '\\\\', '\n': '\\n', '\r': '\\r' };

/** The lines that `sha256sum -c` and `md5sum -c` read. A leading backslash marks an escaped name. */
export function checksumList(files: { path: PathText; hash: string }[]): Buffer {
  const lines = files.map(({ path, hash }) => {
    // Alone, a dash would mean standard input.
    const name = path === '-' ? './-' : path;
    const escaped = name.replace(/[\\\n\r]/g, (character) => ESCAPES[character] ?? character);
    return `${escaped === name ? '' : '\\'}${hash}  ${escaped}\n`;
  });
  return pathBytes(lines.join(''));
}
