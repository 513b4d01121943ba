import { pathBytes, type PathText } from '../base/path-text.js';
import { printable } from '../base/wording.js';
import type { Omission } from '../reports.js';
import { omissionLines } from './omissions.js';

const ESCAPES: Record<string, string> = { '\\': '\\\\', '\n': '\\n', '\r': '\\r' };

/**
 * The lines that `sha256sum -c` and `md5sum -c` read. A leading backslash marks an escaped name.
 * What was never packed comes first, in comments.
 */
export function checksumList(
  files: { path: PathText; hash: string }[],
  omitted: Omission[],
): Buffer {
  const comments = omissionLines(omitted).map((line) => `# ${printable(line)}\n`);
  const lines = files.map(({ path, hash }) => {
    // Alone, a dash would mean standard input.
    const name = path === '-' ? './-' : path;
    const escaped = name.replace(/[\\\n\r]/g, (character) => ESCAPES[character] ?? character);
    return `${escaped === name ? '' : '\\'}${hash}  ${escaped}\n`;
  });
  return pathBytes(comments.join('') + lines.join(''));
}
