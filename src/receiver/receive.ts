import { isUtf8 } from 'node:buffer';
import { existsSync } from 'node:fs';
import { sep } from 'node:path';
import { parseArgs } from 'node:util';
import { openContents, wrappedKeysOf } from './contents.js';
import type { Entry } from './entries.js';
import { extract } from './extract.js';
import { globTest } from './globs.js';
import { unlock, type FoundKeys, type KeyFiles } from './keys.js';
import { Names, SYSTEMS, systemFor, type System } from './names.js';
import { messageOf, must } from './refusal.js';
import { isBelow, select } from './selection.js';

const USAGE = [
  'Reads a Coldframe archive, or the folder of a set, with nothing but Node.',
  '  node receiver.cjs list ARCHIVE [PATH...] [--include GLOB]... [--commit N]',
  '  node receiver.cjs extract ARCHIVE [PATH...] -o FOLDER [--include GLOB]... [--commit N] [--names linux|macos|windows]',
  'An encrypted archive needs --passphrase-file FILE or --identity FILE, or asks for its passphrase.',
];
const Exit = { done: 0, failed: 1, usage: 2, incomplete: 3 };

export interface Output {
  log(line: string): void;
  error(line: string): void;
}

interface Request extends KeyFiles {
  archive: string;
  paths: string[];
  globs: string[];
  /** Absent for a listing. */
  folder?: string;
  commit?: number;
  system: System;
}

function parseRequest(args: string[]): Request {
  const { values, positionals } = parseArgs({
    args,
    allowPositionals: true,
    options: {
      output: { type: 'string', short: 'o' },
      commit: { type: 'string' },
      names: { type: 'string' },
      include: { type: 'string', multiple: true },
      'passphrase-file': { type: 'string' },
      identity: { type: 'string', multiple: true },
    },
  });
  const [command, archive, ...paths] = positionals;
  const { output: folder, commit, include: globs = [] } = values;
  must(
    globs.every((glob) => /^[^/]/.test(glob)),
    'A glob cannot be empty or start with a slash.',
  );
  must(archive && command === (folder ? 'extract' : 'list'), 'That is not one of the commands.');
  const system = SYSTEMS.find((name) => name === values.names);
  must(system === values.names, `--names takes one of ${SYSTEMS.join(', ')}.`);
  return {
    archive,
    system: systemFor(system),
    folder,
    globs,
    passphraseFile: values['passphrase-file'],
    identityFiles: values.identity ?? [],
    paths: paths.map((path) => Buffer.from(path).toString('latin1').replace(/\/+$/, '')),
    commit: commit === undefined ? undefined : Number(commit),
  };
}

/** An archive's text must not steer the terminal. */
function printable(text: string): string {
  return text.replace(/\p{C}/gu, (character) => `\\u{${character.codePointAt(0)?.toString(16)}}`);
}

/** Bytes that are not UTF-8 are shown as `\xff`. */
function shown(path: string): string {
  return path.replace(/[\x80-\xff][\x80-\xbf]*/g, (run) => {
    const bytes = Buffer.from(run, 'latin1');
    return isUtf8(bytes) ? bytes.toString() : bytes.toString('hex').replace(/../g, '\\x$&');
  });
}

/** Undoes `shown` and `printable`, so that any name can be typed as it is listed. */
function unescaped(path: string): string {
  const escapes = /\\x([0-9a-f]{2})|\\u\{((?:10|[0-9a-f])?[0-9a-f]{1,4})\}/gi;
  return path.replace(escapes, (_, byte: string | undefined, code: string) => {
    if (byte) return String.fromCharCode(parseInt(byte, 16));
    return Buffer.from(String.fromCodePoint(parseInt(code, 16))).toString('latin1');
  });
}

function onDisk(typed: string): string {
  const path = Buffer.from(typed).toString('latin1');
  return existsSync(typed) ? path : unescaped(path);
}

function listing({ path, file, linkTarget }: Entry): string {
  if (file) return `${file.sha256.toString('hex')}  ${file.size}  ${shown(path)}`;
  return linkTarget
    ? `link  ${shown(path)} -> ${shown(linkTarget.toString('latin1'))}`
    : `folder  ${shown(path)}`;
}

interface Voice {
  say: (line: string) => void;
  /** With the exit code that this calls for. */
  complain: (line: string, exit?: number) => void;
}

/** The paths of what the globs match, among some entries. */
function matchesOf(globs: string[], entries: Entry[]): string[] {
  return globs.flatMap((glob) => {
    const test = globTest(glob);
    const matches = entries
      .filter(({ path, file, linkTarget }) => test(path, !file && !linkTarget))
      .map(({ path }) => path);
    must(matches.length > 0, `nothing matches ${glob}`);
    return matches;
  });
}

function carryOut(request: Request, { say, complain }: Voice, key?: Buffer): void {
  const { folder, commit, globs } = request;
  const onDamage = (what: string): void => complain(`Damage: ${shown(what)}`);
  const contents = openContents(onDisk(request.archive), { onDamage, commit, key });
  try {
    const all = contents.entries;
    const paths = request.paths.map(
      (top) =>
        [top, top.replaceAll(sep, '/').replace(/^\.\/|\/+$/g, '')].find((spelled) =>
          all.some(({ path }) => isBelow(path, spelled)),
        ) ?? unescaped(top),
    );
    const named = select(all, paths, folder !== undefined && globs.length === 0);
    for (const top of named.notFound) {
      const hint = /[*?[{]/.test(top) ? '. To select by wildcards, use --include.' : '';
      complain(`Not found: ${shown(top)}${hint}`);
    }
    const selection =
      globs.length > 0 ? select(all, matchesOf(globs, named.entries), folder !== undefined) : named;
    for (const line of contents.remarksOn(selection.entries)) complain(shown(line), Exit.done);
    const tests = globs.map(globTest);
    for (const { path, reason, missing } of contents.omissions) {
      const isMatched = named.touches(path) && tests.some((test) => test(path, true));
      if (!isMatched && !selection.touches(path)) continue;
      const line = `${missing ? 'Not in the archive' : 'Left out'}: ${shown(path)}: ${reason}`;
      complain(line, missing && folder !== undefined ? Exit.incomplete : Exit.done);
    }
    if (folder === undefined) return selection.entries.forEach((entry) => say(listing(entry)));
    const names = new Names(all, request.system);
    const { files, dangling, renamed, linksAsFiles, lackingOwners } = extract(
      contents,
      selection,
      folder,
      names,
      ({ path }, why) => complain(`Not restored: ${shown(path)}: ${why}`),
    );
    for (const path of renamed)
      complain(`Renamed: ${shown(path)} -> ${shown(names.pathOf(path))}`, Exit.done);
    for (const { path } of linksAsFiles)
      complain(`A file in place of the link: ${shown(path)}`, Exit.done);
    for (const { path } of dangling)
      complain(`Its target is missing: ${shown(path)}`, Exit.incomplete);
    if (lackingOwners > 0)
      complain(
        `Paths without their owners, access lists or extended attributes, which only Coldframe restores: ${lackingOwners}`,
        Exit.done,
      );
    say(`Files restored and matched by SHA-256: ${files}`);
  } finally {
    contents.close();
  }
}

/** Runs a command line, and returns its exit code. An encrypted archive needs its `key`. */
export function receive(args: string[], output: Output, key?: Buffer): number {
  let exit = Exit.done;
  const said = new Set<string>();
  const complain = (line: string, code = Exit.failed): void => {
    if (!said.has(line)) output.error(printable(line));
    said.add(line);
    if (exit !== Exit.failed && code !== Exit.done) exit = code;
  };
  let request: Request;
  try {
    request = parseRequest(args);
  } catch (error) {
    [messageOf(error), ...USAGE].forEach((line) => complain(line));
    return Exit.usage;
  }
  try {
    carryOut(request, { say: (line) => output.log(printable(line)), complain }, key);
  } catch (error) {
    complain(`Cannot read ${request.archive}: ${messageOf(error)}`);
  }
  return exit;
}

/** The same, once the key has been unwrapped, which the age library cannot do at once. */
export async function unlockAndReceive(args: string[], output: Output): Promise<number> {
  let [request, found, key]: [Request?, FoundKeys?, Buffer?] = [];
  try {
    request = parseRequest(args);
    found = wrappedKeysOf(onDisk(request.archive));
    key = await unlock(found, request);
  } catch (error) {
    // `receive` says what is wrong with the command line, or with a file that cannot be opened.
    if (request && found) {
      output.error(printable(`Cannot read ${request.archive}: ${messageOf(error)}`));
      return Exit.failed;
    }
  }
  return receive(args, output, key);
}
