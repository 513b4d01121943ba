import { dirname } from 'node:path';
import { withArchive } from '../../archive/open-archive.js';
import { DEFAULT_PARITY } from '../../archive/parity/protection.js';
import { setFolderOf } from '../../archive/set/places.js';
import { requireNoNeededStrays, strayWarnings } from '../../archive/set/strays.js';
import { sum } from '../../base/collections.js';
import { ColdframeError, attempt } from '../../base/errors.js';
import { choiceOption, pathsOption, switchOption, type OptionsOf } from '../../base/option.js';
import { leaveFor, requireNoKeyAt, type Leave } from '../../archive/writing/replaced.js';
import { isSameFile, statsOf } from '../../store/same-file.js';
import { requirePlace } from '../../export/output-file.js';
import { reportOf, withOmissions } from '../../files/file-report.js';
import { requireParts } from '../../files/needed-parts.js';
import { refuseEmptyPath } from '../../files/select-entries.js';
import {
  INCLUDE_OPTIONS,
  OWNER_OPTIONS,
  PACK_OPTIONS,
  READ_OPTIONS,
  type JobOptions,
  type OutputOptions,
} from '../../options.js';
import { runJob } from '../../pipeline/job.js';
import type { EntryType, ExportReport } from '../../reports.js';
import { requireRoomFor } from '../../runtime/entry-limit.js';
import { EXPORT_KEY_OPTIONS, asksForEncryption, encryptionOfExport } from './encryption.js';
import { selectForExport } from './selection.js';
import { saveArchive } from './to-archive.js';
import { saveBundle, streamBundle, type Exported } from './to-bundle.js';

export const EXPORT_FORMATS = ['tar', 'zip', 'cfa'] as const;
export type ExportFormat = (typeof EXPORT_FORMATS)[number];

export const EXPORT_OPTIONS = {
  /** By default, the one that the output's name ends in. */
  format: choiceOption(EXPORT_FORMATS, {
    flag: '--format <format>',
    help: "what to write (default: by the output's ending)",
  }),
  ...READ_OPTIONS,
  ...INCLUDE_OPTIONS,
  /** Files or folders in the archive; by default, all. */
  paths: pathsOption(),
  /** Also export what selected links lead to in the archive. */
  followLinks: switchOption({
    flag: '--follow-links',
    help: 'also export what the selected links lead to',
  }),
  /** Of a `cfa`: its repair data, in percent. */
  parity: { ...PACK_OPTIONS.parity, help: 'of a cfa: how much repair data (default: 5)' },
  ...OWNER_OPTIONS,
  ...EXPORT_KEY_OPTIONS,
  /** Replace a file of that name. */
  force: switchOption({ flag: '--force', help: 'replace that file, once the export is complete' }),
};
export type ExportOptions = JobOptions & OutputOptions & OptionsOf<typeof EXPORT_OPTIONS>;

/** The zip library keeps several kilobytes of each member until the end. */
const ZIP_ENTRY_WEIGHT = 6;
const NOT_ENCRYPTED =
  'The archive is encrypted, but this export is plain: whoever has it can read it.';

function refuse(message: string): never {
  throw new ColdframeError('usage', message);
}

function formatFor(output: string | undefined, options: ExportOptions): ExportFormat {
  const { format, parity, plain } = options;
  const named = EXPORT_FORMATS.find((ending) => output?.toLowerCase().endsWith(`.${ending}`));
  const chosen = format ?? (output === undefined ? 'tar' : named);
  if (!chosen) refuse(`Give a format, or a name that ends in one: ${EXPORT_FORMATS.join(', ')}.`);
  if (named && named !== chosen)
    refuse(`${output} would not be a ${named} file. Choose another name.`);
  if (output === undefined && chosen !== 'tar') refuse('Only tar can be written to a stream.');
  if (parity !== undefined && chosen !== 'cfa') refuse('Only a cfa export has repair data.');
  if (asksForEncryption(options) && chosen !== 'cfa') refuse('Only a cfa export can be encrypted.');
  if (asksForEncryption(options) && plain) refuse('An export cannot be both plain and encrypted.');
  return chosen;
}

function requireOutput(
  archive: string,
  output: string,
  format: ExportFormat,
  options: ExportOptions,
): Leave {
  attempt(`write ${output}`, () => {
    if (statsOf(output)?.isFile() === false)
      refuse(`${output} is not a file. A tar export can go to standard output.`);
    if ([output, `${output}.partial`].some((path) => isSameFile(path, archive)))
      refuse('The export cannot replace its archive.');
    if (format === 'cfa' && isSameFile(dirname(output), setFolderOf(archive) ?? ''))
      refuse(`${output} would lie among the parts of the set. Choose another folder.`);
    requireNoKeyAt(output, options);
    requireNoKeyAt(output, { passphraseFile: options.newPassphraseFile });
  });
  const leave = leaveFor(output, options);
  if (format !== 'cfa') requirePlace({ archive, output, ...leave, noun: `${format} file` });
  return leave;
}

/**
 * Writes a selection as a tar file, a zip file or a new archive, with nothing of the other files.
 * Damage to a selected file fails the job. `output` is a path or, for tar, a function that must be
 * done with the bytes when it returns.
 */
export function exportFiles(
  archive: string,
  output: string | ((bytes: Uint8Array) => Promise<void> | void),
  options: ExportOptions = {},
): Promise<ExportReport> {
  return runJob(EXPORT_OPTIONS, options, (job) => {
    const { parity = DEFAULT_PARITY } = options;
    const path = typeof output === 'string' ? output : undefined;
    refuseEmptyPath(options.paths);
    const format = formatFor(path, options);
    const leave = path === undefined ? {} : requireOutput(archive, path, format, options);
    return withArchive(archive, { ...options, keyring: job.keyring }, async (open) => {
      // An export of all may take the set's place.
      if (!options.paths?.length && !options.include?.length && options.commit === undefined)
        requireNoNeededStrays(open);
      const ofStrays = strayWarnings(open);
      const selection = selectForExport(open, options);
      const { entries, omitted, dangling } = selection;
      requireParts(open, entries, 'The export');
      if (format === 'zip') requireRoomFor(entries.length, ZIP_ENTRY_WEIGHT);
      const encryption =
        format === 'cfa' ? encryptionOfExport(open, options, job.keyring) : undefined;
      // An encrypted archive may well be readable by all.
      const isPrivate = !!open.encryption && !encryption;
      const write = (): Promise<Exported> => {
        const order = { archive: open, entries, job };
        if (typeof output !== 'string')
          return streamBundle({ ...order, format: 'tar' }, (bytes) => output(bytes));
        if (format === 'cfa')
          return saveArchive(
            open,
            selection,
            { output, ...leave, parityPercent: parity, encryption, isPrivate },
            job,
          );
        return saveBundle(
          { ...order, format },
          { archive, output, ...leave, isPrivate, noun: `${format} file` },
        );
      };
      const exported = await write();
      const count = (wanted: EntryType): number =>
        sum(entries, ({ type }) => Number(type === wanted));
      return {
        archive,
        format,
        output: path ?? null,
        ...exported,
        encrypted: !!encryption,
        warnings: [...(isPrivate ? [NOT_ENCRYPTED] : []), ...ofStrays, ...exported.warnings],
        files: count('file'),
        folders: count('folder'),
        links: count('link'),
        originalBytes: sum(entries, ({ content }) => content?.size ?? 0),
        entries: withOmissions(
          entries.map((entry) => reportOf(entry, { check: 'identical' })),
          omitted,
        ),
        dangling,
        omitted,
        elapsedMs: job.elapsedMs,
      };
    });
  });
}
