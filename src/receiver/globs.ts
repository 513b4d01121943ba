import picomatch from 'picomatch';

/** `{08..11}` counts, as in a shell. Any other range matches nothing. */
function counting(first: string, last: string, step: unknown): string {
  const isPlain = /^\d+$/.test(first + last) && typeof step !== 'string' && +last - +first < 10_000;
  const choices = ['(?!)'];
  for (let number = +first; isPlain && number <= +last; number++)
    choices.push(String(number).padStart(first.startsWith('0') ? first.length : 0, '0'));
  return `(?:${choices.join('|')})`;
}

/** Whether a glob matches a path, given in Latin-1, or a folder above it. It is `coldframe`'s `--include`. */
export function globTest(glob: string): (path: string, isFolder?: boolean) => boolean {
  const wantsFolder = /.\/(\*\*\/?)?$/s.test(glob);
  const pattern = glob
    .replace(/(?<=.)\/$/, '')
    .replace(
      /\\([a-zA-Z0-9])|(\\.)|[()|+"]/gs,
      (sign, letter, escaped) => letter ?? escaped ?? `\\${sign}`,
    );
  const matches = picomatch(pattern, {
    dot: true,
    nonegate: true,
    windows: false,
    noextglob: true,
    posix: true,
    fastpaths: false,
    flags: 's',
    expandRange: counting,
  });
  return (path, isFolder = false) => {
    const names = Buffer.from(path, 'latin1').toString().split('/');
    if (wantsFolder && !isFolder) names.pop();
    if (!pattern.includes('/')) return names.some((name) => matches(name));
    // The first name is the source's, which a glob need not spell.
    return names.some((_, last) =>
      [0, 1].some((first) => matches(names.slice(first, last + 1).join('/'))),
    );
  };
}
