import { existsSync, readFileSync, readdirSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, it } from 'vitest';

const PAGES = readdirSync('docs', { recursive: true, encoding: 'utf8' })
  .filter((name) => name.endsWith('.md'))
  .map((name) => join('docs', name))
  .concat('README.md', 'CHANGELOG.md');

const proseOf = (page: string) => readFileSync(page, 'utf8').replace(/```[^]*?```/g, '');

const anchorsOf = (page: string) =>
  Array.from(proseOf(page).matchAll(/^#+ (.*)/gm), ([, heading]) =>
    heading!
      .toLowerCase()
      .replace(/[^\w -]/g, '')
      .replaceAll(' ', '-'),
  );

it('has no link in the manual that leads nowhere', () => {
  const broken = PAGES.flatMap((page) =>
    Array.from(
      proseOf(page)
        .replace(/`.*?`/g, '')
        .matchAll(/\]\((?!https:)(.*?)(?:#(.*?))?\)/g),
    )
      .filter(([, path, anchor]) => {
        const target = path ? join(dirname(page), path) : page;
        return !existsSync(target) || (anchor && !anchorsOf(target).includes(anchor));
      })
      .map(([link]) => `${page}: ${link}`),
  );
  expect(broken).toEqual([]);
});
