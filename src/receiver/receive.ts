import { closeSync, openSync } from 'node:fs';
import { parseArgs } from 'node:util';
import { Archive } from './archive.js';
import type { Entry } from './entries.js';
import { extract } from './extract.js';
import { messageOf, must } from './refusal.js';

const USAGE = [
  'Reads a Coldframe archive with nothing but Node.',
  '  node receiver.cjs list ARCHIVE [PATH...] [--commit N]',
  '  node receiver.cjs extract ARCHIVE [PATH...] -o FOLDER [--commit N]',
];
const Exit = { done: 0, failed: 1, usage: 2 };

export interface Output {
  log(line: string): void;
  error(line: string): void;
}

interface Request {
  archive: string;
  paths: string[];
  /** Absent for a listing. */
  folder?: string;
  commit?: number;
}

function parseRequest(args: string[]): Request {
  const { values, positionals } = parseArgs({
    args,
    allowPositionals: true,
    options: { output: { type: 'string', short: 'o' }, commit: { type: 'string' } },
  });
  const [command, archive, ...paths] = positionals;
  const { output: folder, commit } = values;
  must(archive && command === (folder ? 'extract' : 'list'), 'That is not one of the commands.');
  return {
    archive,
    folder,
    paths: paths.map((path) => Buffer.from(path).toString('latin1').replace(/\/+$/, '')),
    commit: commit === undefined ? undefined : Number(commit),
  };
}

/** An archive's text must not steer the terminal. */
function printable(text: string): string {
  return text.replace(/\p{C}/gu, (character) => `\\u{${character.codePointAt(0)?.toString(16)}}`);
}

function shown(path: string): string {
  return Buffer.from(path, 'latin1').toString();
}

function listing({ path, file, linkTarget }: Entry): string {
  if (file) return `${file.sha256.toString('hex')}  ${file.size}  ${shown(path)}`;
  return linkTarget ? `link  ${shown(path)} -> ${linkTarget.toString()}` : `folder  ${shown(path)}`;
}

function carryOut(request: Request, say: Output['log'], complain: Output['error']): void {
  const { paths, folder, commit } = request;
  const descriptor = openSync(request.archive, 'r');
  try {
    const archive = new Archive(descriptor, (what) => complain(`Damage: ${what}`), commit);
    const isBelow = ({ path }: Entry, top: string): boolean => `${path}/`.startsWith(`${top}/`);
    const entries = [...archive.entries()].filter(
      (entry) => paths.length === 0 || paths.some((top) => isBelow(entry, top)),
    );
    for (const top of paths) {
      if (!entries.some((entry) => isBelow(entry, top))) complain(`Not found: ${shown(top)}`);
    }
    if (folder === undefined) return entries.forEach((entry) => say(listing(entry)));
    const files = extract(archive, entries, folder, ({ path }, why) =>
      complain(`Not restored: ${shown(path)}: ${why}`),
    );
    say(`Files restored and matched by SHA-256: ${files}`);
  } finally {
    closeSync(descriptor);
  }
}

/** Runs a command line, and returns its exit code. */
export function receive(args: string[], output: Output): number {
  let exit = Exit.done;
  const complain = (line: string): void => {
    output.error(printable(line));
    exit = Exit.failed;
  };
  let request: Request;
  try {
    request = parseRequest(args);
  } catch (error) {
    [messageOf(error), ...USAGE].forEach(complain);
    return Exit.usage;
  }
  try {
    carryOut(request, (line) => output.log(printable(line)), complain);
  } catch (error) {
    complain(`Cannot read ${request.archive}: ${messageOf(error)}`);
  }
  return exit;
}
