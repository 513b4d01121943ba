// The wrapped keys of docs/format/encryption.md.
import { readFileSync } from 'node:fs';
import { createInterface } from 'node:readline/promises';
import { Writable } from 'node:stream';
import { Decrypter } from 'age-encryption';
import { catalogValue } from './commits.js';
import { encryptedParts } from './encryption.js';
import { Kind, type FrameFile } from './frames.js';
import { readFeatures, readSlots } from './header.js';
import { asBytes, asList, asMap, must } from './refusal.js';

const MOST_PASSPHRASES = 8;
const ZSTD_MAGIC = Buffer.from('28b52ffd', 'hex');

export interface KeyFiles {
  passphraseFile?: string;
  identityFiles: string[];
}

export interface FoundKeys {
  /** See `findWrappedKeys`. */
  lists?: Buffer[][];
  areNewest: boolean;
}

/** Each list of wrapped keys that the file has, newest first. Undefined if it is not encrypted. */
export function findWrappedKeys(file: FrameFile): Buffer[][] | undefined {
  const isEncrypted = readFeatures(file)?.includes('encrypted');
  if (isEncrypted === false) return undefined;
  const found = new Map<string, Buffer[]>();
  for (const mark of file.marks().toReversed()) {
    const isListing = mark.kind === Kind.root || mark.kind === Kind.journal;
    if (!isListing || mark.position + mark.length > file.size) continue;
    const { stored } = file.open(mark);
    // A plain archive may hold an encrypted one, but not the other way round.
    if (!isEncrypted && stored.indexOf(ZSTD_MAGIC) === 0) return undefined;
    try {
      const { keys } = asMap(catalogValue(asBytes(encryptedParts(stored)?.outline)));
      const files = asList(keys, 1 + MOST_PASSPHRASES).map(asBytes);
      found.set(Buffer.concat(files).toString('latin1'), files);
    } catch {
      // It is damaged, or a journal that does not repeat them.
    }
  }
  return isEncrypted || found.size > 0 ? [...found.values()] : undefined;
}

/** A message must not name the file, in case the secret itself was typed in its place. */
function linesOf(what: string, path: string): string[] {
  try {
    const bytes = readFileSync(path);
    const encoding = { fffe: 'utf-16le', feff: 'utf-16be' }[bytes.toString('hex', 0, 2)];
    return new TextDecoder(encoding, { fatal: true }).decode(bytes).match(/[^\r\n]+/g) ?? [];
  } catch {
    throw new Error(`the ${what} file cannot be read as text`);
  }
}

async function askPassphrase(): Promise<string | undefined> {
  if (!process.stdin.isTTY || !process.stderr.isTTY) return undefined;
  const output = new Writable({ write: (_text, _encoding, done) => done() });
  const terminal = createInterface({ input: process.stdin, output, terminal: true });
  process.stderr.write('Passphrase: ');
  try {
    return await terminal.question('');
  } finally {
    terminal.close();
    process.stderr.write('\n');
  }
}

async function textOf(file: Buffer, addKey: (to: Decrypter) => void): Promise<string | undefined> {
  try {
    const decrypter = new Decrypter();
    addKey(decrypter);
    return await decrypter.decrypt(file, 'text');
  } catch {
    return undefined;
  }
}

/** Whether a copy of the last commit's root, and so of the newest keys, is known to be whole. */
export function hasNewestKeys(file: FrameFile): boolean {
  const [slot, older] = readSlots(file);
  if (!slot || !older) return false;
  return slot.catalogs.some((offset) => {
    const mark = file.markAt(offset);
    return mark && offset + mark.length <= file.size && file.open(mark).wasWrittenAt(offset);
  });
}

/** The archive's key, or undefined for a plain archive. */
export async function unlock(
  { lists, areNewest }: FoundKeys,
  given: KeyFiles,
): Promise<Buffer | undefined> {
  const { passphraseFile, identityFiles } = given;
  const isGiven = passphraseFile !== undefined || identityFiles.length > 0;
  must(lists ?? !isGiven, 'a key was given, but it is not encrypted');
  if (!lists) return undefined;
  must(lists.length > 0, 'it is encrypted, and every copy of its keys is damaged');

  const identities = identityFiles
    .flatMap((path) => linesOf('identity', path))
    .flatMap((line) => /^\s*(AGE-SECRET-KEY-\S+)/.exec(line)?.[1] ?? []);
  const [passphrase, ...more] =
    passphraseFile !== undefined
      ? linesOf('passphrase', passphraseFile)
      : [!isGiven && lists.some(({ length }) => length > 1) ? await askPassphrase() : undefined];
  must(more.length === 0, 'the passphrase file must hold one line');
  if (!isGiven && !passphrase) return undefined;

  const tried = new Set<string>();
  for (const [wrapped = Buffer.alloc(0), ...locked] of lists) {
    for (const file of locked) {
      if (!passphrase || tried.has(file.toString('latin1'))) continue;
      tried.add(file.toString('latin1'));
      const identity = await textOf(file, (to) => to.addPassphrase(passphrase.normalize('NFC')));
      if (identity) identities.push(identity.trim());
    }
    const text = await textOf(wrapped, (to) => identities.forEach((one) => to.addIdentity(one)));
    const hex = /^key ([0-9a-f]{64})\n/.exec(text ?? '')?.[1];
    if (hex) return Buffer.from(hex, 'hex');
  }
  must(areNewest, 'it is damaged, and this key opens no copy of its keys that is left');
  throw new Error('it is encrypted, and this key does not open it');
}
