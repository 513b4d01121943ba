import { writeFileSync } from 'node:fs';
import { Socket } from 'node:net';
import { ColdframeError, causeOf, codeOf } from '../engine/base/errors.js';
import { printable } from '../engine/base/wording.js';

const CHUNK_CHARACTERS = 64 * 1024;

/** A reader such as `head` has had all that it wants. */
export function isClosedPipe(error: unknown): boolean {
  return error instanceof ColdframeError && codeOf(error.cause) === 'EPIPE';
}

function writeToSocket(socket: Socket, data: Uint8Array | string): Promise<void> {
  return new Promise((resolve, reject) => {
    socket.write(data, (error) => (error ? reject(error) : resolve()));
  });
}

/** Resolves once the bytes have left, so that their buffer can be reused. */
export async function writeOut(data: Uint8Array | string): Promise<void> {
  const stdout: unknown = process.stdout;
  try {
    if (stdout instanceof Socket) await writeToSocket(stdout, data);
    // Node's stream for a file takes a short write, as on a full disk, for a whole one.
    else writeFileSync(process.stdout.fd, data);
  } catch (error) {
    const message = `Cannot write to standard output: ${causeOf(error)}.`;
    throw new ColdframeError('failed', message, { cause: error });
  }
}

async function writeParts(parts: Iterable<string>): Promise<void> {
  let chunk = '';
  for (const part of parts) {
    chunk += part;
    if (chunk.length < CHUNK_CHARACTERS) continue;
    await writeOut(chunk);
    chunk = '';
  }
  await writeOut(chunk);
}

/** Names and header fields may hold anything, so every line is made printable. */
export function printLines(lines: Iterable<string>): Promise<void> {
  return writeParts(
    (function* () {
      for (const line of lines) yield `${printable(line)}\n`;
    })(),
  );
}

export function printError(message: string): void {
  process.stderr.write(`coldframe: ${printable(message)}\n`);
}

/** JSON leaves these controls as they are, and a terminal may act on them. */
function toJson(value: unknown): string {
  return JSON.stringify(value).replace(
    /[\u007f-\u009f]/g,
    (control) => `\\u00${control.charCodeAt(0).toString(16)}`,
  );
}

/** Whether a document has been begun with some of its entries. */
let hasOpenEntries = false;

/** Begins a document, or goes on with it. The next `printJson` ends it, even with an error. */
export function printJsonEntries(entries: object[]): Promise<void> {
  return writeParts(
    (function* () {
      for (const entry of entries) {
        const start = hasOpenEntries ? ',' : '{"entries":[';
        hasOpenEntries = true;
        yield `${start}\n${toJson(entry)}`;
      }
    })(),
  );
}

/** Lists go out item by item, as a long one does not fit a string. */
function* jsonParts(document: object): Generator<string> {
  let separator = hasOpenEntries ? '],' : '{';
  for (const [key, value] of Object.entries(document) as [string, unknown][]) {
    if (hasOpenEntries && key === 'entries') continue;
    yield `${separator}${toJson(key)}:`;
    separator = ',';
    if (!Array.isArray(value) || value.length === 0) {
      yield toJson(value ?? null);
      continue;
    }
    for (const [index, item] of value.entries())
      yield `${index === 0 ? '[' : ','}\n${toJson(item)}`;
    yield ']';
  }
  yield '}\n';
}

export function printJson(document: object): Promise<void> {
  return writeParts(jsonParts(document));
}
