// The golden archives as seeds, and what must hold of every reader of an archive that may lie.
import assert from 'node:assert';
import * as fs from 'node:fs';
import { join, parse } from 'node:path';
import { crc32 } from 'node:zlib';
import type { Archive } from '../../src/engine/archive/archive.js';
import { openArchive } from '../../src/engine/archive/open-archive.js';
import { INDEX_NAME } from '../../src/engine/archive/set/records.js';
import { extract, list, reindex, repair, unfinishedJob, verify } from '../../src/engine/index.js';
import { mendingSentence } from '../../src/engine/protection-words.js';
import { golden, receiver } from '../receiver/decoders.js';
import { snapshot, writeTree } from '../support/files.js';
import { inFolder, unlessRefused, type Parts } from './target.js';

const ONE_THREAD = { threads: 1 };

export function* goldens(mostBytes = Infinity): Generator<[name: string, Archive]> {
  for (const file of fs.readdirSync(golden('valid')).filter((name) => name.endsWith('.cfa'))) {
    const archive = openArchive(golden(`valid/${file}`));
    if (archive.stored.size <= mostBytes) yield [parse(file).name, archive];
    archive.close();
  }
}

/** The SHA-256 of all that any of its commits holds, in any form. */
export function hashesIn(archive: Archive) {
  const entries = archive
    .readableCommits()
    .flatMap(({ number }) => [...archive.at(number).catalog.entries()]);
  return JSON.stringify(entries.map(({ content }) => content)).match(/\b[0-9a-f]{64}\b/g) ?? [];
}

function checkRestored(around: string, hashes: string[]) {
  assert(
    fs.readdirSync(around).every((name) => name === 'target'),
    'A file escaped the target.',
  );
  for (const content of Object.values(snapshot(around, { attributes: false })))
    assert(
      /^(-> |folder$)/.test(content) || hashes.includes(content),
      'Wrong bytes were restored.',
    );
}

/** The other files of the set that an archive lies in, and its own name there. */
export interface SetAround {
  name: string;
  others: Parts;
}

/** Returns what to open. A set that has no index gets one from its parts. */
async function placeInSet(folder: string, bytes: Buffer, { name, others }: SetAround) {
  const set = writeTree(join(folder, 'a.cfs'), { ...others, [name]: bytes });
  if (name !== INDEX_NAME) await unlessRefused(() => reindex(set, ONE_THREAD));
  return fs.existsSync(join(set, INDEX_NAME)) ? set : join(set, name);
}

/** Says whether `verify` promised to mend it, and gives the copy that `repair` called whole. */
export function readEveryWay(bytes: Buffer, hashes: string[], set?: SetAround) {
  return inFolder(async (folder) => {
    const [file, copy] = [join(folder, 'a.cfa'), join(folder, 'mended.cfa')];
    const [ours, theirs] = ['engine', 'receiver'].map((name) => fs.mkdtempSync(join(folder, name)));
    fs.writeFileSync(file, bytes);
    const path = set ? await placeInSet(folder, bytes, set) : file;
    await unlessRefused(() => list(path));
    await unlessRefused(() => unfinishedJob(path));
    let isPromised = false;
    const verdict = await unlessRefused(() =>
      verify(path, ONE_THREAD).catch((error: Error) => {
        isPromised = error.message.includes(mendingSentence(true));
        throw error;
      }),
    );
    isPromised ||= verdict?.protection.mendable === true;

    const options = { ...ONE_THREAD, skipOwners: true };
    const restored = await unlessRefused(() => extract(path, join(ours!, 'target'), options));
    assert(
      !verdict?.ok || restored?.damage.length === 0,
      'verify passed what extract calls damaged.',
    );
    // The receiver decodes slowly, so it restores only one archive in four.
    if (crc32(bytes) % 4 === 0) receiver('extract', path, '-o', join(theirs!, 'target'));
    else receiver('list', path);
    for (const around of [ours!, theirs!]) checkRestored(around, hashes);

    const repaired = verdict?.ok
      ? undefined
      : await unlessRefused(() => repair(file, copy, ONE_THREAD));
    assert(fs.readFileSync(file).equals(bytes), 'A reader changed the archive.');
    return { isPromised, mended: repaired?.ok ? fs.readFileSync(copy) : undefined };
  });
}
