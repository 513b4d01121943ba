import type { DataKind, UnfinishedJob } from '../../../contract/vocabulary.js';
import { bytes, plural, shown } from '../../lib/format.js';
import { KINDS } from '../../lib/words.js';

const GZIP_WORDS = { exact: '', content: 'Only their content is kept', store: 'Kept as they are' };

/**
 * The choices of an unfinished job that differ from the usual, by their labels. A record may come
 * from anywhere, and its values are checked only when the job starts.
 */
export function recordedChoices({ options }: UnfinishedJob): [label: string, value: string][] {
  const modes = [
    options.mode === 'auto' ? '' : options.mode,
    ...Object.entries(options.modeByKind ?? {})
      .filter(([, mode]) => mode !== 'auto')
      .map(([kind, mode]) => `${KINDS[kind as DataKind]?.many ?? kind}: ${mode}`),
  ];
  const forFiles = (table?: object): string => {
    const files = Object.keys(table ?? {}).length;
    return files > 0 ? `Set for ${plural(files, 'file')}` : '';
  };
  const forGlobs = (rules?: unknown[]): string[] =>
    [rules ?? []].flat().map((rule) => [rule].flat().join(': '));
  const listed = (...parts: unknown[]): string => parts.flat().filter(Boolean).join('; ');
  const choices = {
    'Part size': Number.isFinite(options.partSize) ? bytes(Number(options.partSize)) : '',
    'Share size': Number.isFinite(options.shareSize) ? bytes(Number(options.shareSize)) : '',
    'Leave out': listed(options.exclude),
    Links: options.followLinks ? 'Followed' : '',
    Owners: options.skipOwners ? 'Not kept' : '',
    Mode: listed(modes, forGlobs(options.modeByGlob), forFiles(options.modeByPath)),
    Layout: listed(options.layout, forGlobs(options.layoutByGlob), forFiles(options.layoutByPath)),
    'Compressed files': options.unwrap === 'off' ? 'Not looked inside' : '',
    'Gzipped files': listed(GZIP_WORDS[options.gzip ?? 'exact']),
    'Chunk size': options.chunkBytes === 65536 ? '64 KiB' : '',
    'Bank form': options.banks === 'classic' ? 'Classic' : '',
    Memory: Number.isFinite(options.memory) ? bytes(Number(options.memory)) : '',
    'Changed files': options.replace ? 'Taken' : '',
    Encryption: options.encrypt ? 'With the keys that it had' : '',
    'Repair data':
      options.parity === undefined ? '' : options.parity ? `${options.parity}%` : 'None',
  };
  return Object.entries(choices).flatMap(([label, value]) =>
    value ? [[label, shown(value)]] : [],
  );
}
