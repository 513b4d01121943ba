import { choiceOption, pathsOption, switchOption, type OptionsOf } from '../../base/option.js';
import {
  INCLUDE_OPTIONS,
  OWNER_OPTIONS,
  READ_OPTIONS,
  type EntryHooks,
  type JobOptions,
} from '../../options.js';
import { NAME_SYSTEMS } from '../../store/names/name-rules.js';

export const EXTRACT_OPTIONS = {
  ...READ_OPTIONS,
  ...INCLUDE_OPTIONS,
  ...OWNER_OPTIONS,
  /** Files or folders in the archive; by default, all. What their links lead to comes too. */
  paths: pathsOption(),
  /** Replace files that exist with other content. */
  force: switchOption({ flag: '--force', help: 'replace files that differ' }),
  /** Say what would happen, and write nothing. */
  dryRun: switchOption({
    flag: '--dry-run',
    help: 'say what would be replaced, and write nothing',
  }),
  /** Whose rules the restored names must keep to; by default, this system's. Windows always has its own. */
  names: choiceOption(NAME_SYSTEMS, {
    flag: '--names <system>',
    help: "change the names that this system's drives do not allow",
  }),
  /** End without waiting until the drive has stored the files. */
  skipFlush: switchOption({
    flag: '--skip-flush',
    help: 'do not wait until the drive has stored the files',
  }),
};

export interface ExtractOptions extends JobOptions, EntryHooks, OptionsOf<typeof EXTRACT_OPTIONS> {
  /** @internal All that `force` may replace. Other files may come or change while the job runs. */
  replaceOnly?: string[];
}

/** @internal How files are written. JSON can hold it. */
export type RestoreSettings = Pick<
  ExtractOptions,
  'force' | 'replaceOnly' | 'dryRun' | 'skipOwners' | 'names' | 'skipFlush'
>;
