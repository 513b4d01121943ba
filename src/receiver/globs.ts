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
export function globTest(glob: string): (path: string) => boolean {
  const pattern = glob
    .replace(/(?<=.)\/$/, '')
    .replace(/(\\.)|[()|+"]/gs, (sign, escaped) => escaped ?? `\\${sign}`);
  const matches = picomatch(pattern, {
    dot: true,
    nonegate: true,
    noextglob: true,
    posix: true,
    fastpaths: false,
    flags: 's',
    expandRange: counting,
  });
  return (path) => {
    const names = Buffer.from(path, 'latin1').toString().split('/');
    if (!pattern.includes('/')) return names.some((name) => matches(name));
    // The first name is the source's, which a glob need not spell.
    return names.some((_, last) =>
      [0, 1].some((first) => matches(names.slice(first, last + 1).join('/'))),
    );
  };
}
