import { closeSync, openSync, readSync } from 'node:fs';
import { StringDecoder } from 'node:string_decoder';
import { addon } from '../engine/base/addon.js';
import { ColdframeError } from '../engine/base/errors.js';
import { printable } from '../engine/base/wording.js';

const TERMINAL = process.platform === 'win32' ? '\\\\.\\CONIN$' : '/dev/tty';
const FIRST_OF_PAIR = /[\ud800-\udbff]/;
const Key = { interrupt: '\x03', endOfInput: '\x04', eraseLine: '\x15' };

/** What is typed, a character at a time. */
function* typedAt(descriptor: number): Generator<string> {
  const [decoder, byte] = [new StringDecoder(), Buffer.alloc(1)];
  while (readSync(descriptor, byte) > 0) yield decoder.write(byte);
}

function* typedOnWindows(): Generator<string> {
  const { readConsoleUnit } = addon<{ readConsoleUnit: () => string }>();
  for (let unit = readConsoleUnit(); unit; unit = readConsoleUnit())
    yield FIRST_OF_PAIR.test(unit) ? unit + readConsoleUnit() : unit;
}

/** The terminal echoes nothing, and so edits nothing either. */
function readLine(descriptor: number): string {
  const typed: string[] = [];
  for (const character of process.platform === 'win32' ? typedOnWindows() : typedAt(descriptor)) {
    if (character === '\r' || character === '\n' || character === Key.endOfInput) break;
    if (character === Key.interrupt) throw new ColdframeError('cancelled', 'Cancelled.');
    if (character === '\x7f' || character === '\b') typed.pop();
    else if (character === Key.eraseLine) typed.length = 0;
    else if (character) typed.push(character);
  }
  return typed.join('');
}

function askHidden(question: string): string {
  const { ReadStream } = process.getBuiltinModule('node:tty');
  // A stream makes its descriptor one that does not wait, so the reading has its own.
  const descriptor = openSync(TERMINAL, 'r');
  const terminal = new ReadStream(openSync(TERMINAL, 'r+')).setRawMode(true);
  try {
    process.stderr.write(printable(question));
    return readLine(descriptor);
  } finally {
    terminal.setRawMode(false).destroy();
    closeSync(descriptor);
    process.stderr.write('\n');
  }
}

/** Asks for a passphrase. There is none where nobody would see the question, so no script hangs. */
export function passphrasePrompt(before: () => void): ((question: string) => string) | undefined {
  if (!process.stderr.isTTY) return undefined;
  try {
    closeSync(openSync(TERMINAL, 'r'));
  } catch {
    return undefined;
  }
  return (question) => (before(), askHidden(question));
}
