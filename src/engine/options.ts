// The options that several modules share. One that a single module has is declared there.
import * as z from 'zod/mini';
import { ENCRYPTION_OPTIONS, KEY_OPTIONS } from './archive/keys/key-options.js';
import {
  choiceOption,
  countOption,
  globListOption,
  globsOption,
  optionOf,
  percentOption,
  sizeOption,
  switchOption,
  type OptionsOf,
} from './base/option.js';
import { CODEC_OPTIONS } from './codecs/registry.js';
import { parseLayout } from './formats/headerless/stated-layout.js';
import { LIMITS } from './frames/limits.js';
import type { DataKind } from './layout/data-kinds.js';
import { MODES, type Mode } from './modes.js';
import type { FileReport } from './reports.js';
import type { RuntimeHooks } from './runtime/runtime.js';
import type { Storage } from './store/storage.js';
import { WRAPPER_OPTIONS } from './wrappers/registry.js';

export const MAX_THREADS = 256;
const LEAST_BUDGET_BYTES = 16 * 1024 * 1024;
const LEAST_PART_BYTES = 64 * 1024;

export type Device = 'auto' | 'cpu' | 'cuda';

/** Throws the usage error that a job would meet in this `layout` option. */
export function checkLayout(layout: string): void {
  parseLayout(layout);
}

const layoutText = z.string().check(z.refine((text) => (checkLayout(text), true)));
const modeTable = z.record(z.string(), z.optional(z.enum(MODES)));

export const JOB_OPTIONS = {
  /** Worker threads; by default, one per core. */
  threads: countOption(1, MAX_THREADS, {
    flag: '--threads <n>',
    help: 'worker threads (default: one per core)',
  }),
  device: choiceOption<Device>(['auto', 'cpu', 'cuda'], {
    default: 'auto',
    flag: '--device <device>',
    help: 'where codecs run',
  }),
  /** The memory budget in bytes. */
  memory: sizeOption(LEAST_BUDGET_BYTES, {
    expected: 'at least 16 MiB',
    flag: '--memory <size>',
    help: 'the memory budget, such as 512M',
    recorded: 'changeable',
  }),
};

export const OPEN_OPTIONS = {
  /** An earlier commit to read; by default, the last. */
  commit: countOption(1, LIMITS.commits, { flag: '--commit <n>', help: 'read an earlier commit' }),
  ...KEY_OPTIONS,
};

export const READ_OPTIONS = { ...OPEN_OPTIONS, ...JOB_OPTIONS };

export const INCLUDE_OPTIONS = {
  /** Selects only what matches one of these globs, or lies in a folder that does. Each must match something. */
  include: globListOption({
    flag: '--include <glob>',
    help: 'only what matches; may be repeated',
  }),
};

export const WALK_OPTIONS = {
  /** Globs of paths to leave out. One without a slash matches a name at any depth. */
  exclude: globListOption({
    flag: '--exclude <glob>',
    help: 'leave out what matches; may be repeated',
    recorded: 'decisive',
  }),
  followLinks: switchOption({
    flag: '--follow-links',
    help: 'take what links point to, not the links',
    recorded: 'decisive',
  }),
};

const LAYOUT_OPTION = optionOf<string>(layoutText, 'a layout', {
  flag: '--layout <layout>',
  help: 'how headerless samples are laid out',
  recorded: 'decisive',
});
const MODE_OPTION = choiceOption<Mode>(MODES, {
  default: 'auto',
  flag: '--mode <mode>',
  help: 'the representation',
  recorded: 'decisive',
});

export const SCAN_OPTIONS = {
  ...JOB_OPTIONS,
  ...WALK_OPTIONS,
  /** The layout of all headerless files, as `--layout` takes it. */
  layout: LAYOUT_OPTION,
  /** Overrides `layout`. The last glob that matches holds. */
  layoutByGlob: globsOption(LAYOUT_OPTION, {
    flag: '--layout-for <glob:layout>',
    help: 'the layout of what matches; may be repeated',
    recorded: 'decisive',
  }),
  /** Overrides both, by path in the archive. */
  layoutByPath: optionOf<Record<string, string>>(
    z.record(z.string(), z.optional(layoutText)),
    'a table of layouts',
    { default: {}, recorded: 'decisive' },
  ),
};

/** How files are coded, once they have been found. */
const MODE_OPTIONS = {
  mode: MODE_OPTION,
  /** Overrides `mode`. */
  modeByKind: optionOf<Partial<Record<DataKind, Mode>>>(modeTable, 'a table of modes', {
    default: {},
    recorded: 'decisive',
  }),
  /** Overrides both. The last glob that matches holds. */
  modeByGlob: globsOption(MODE_OPTION, {
    flag: '--mode-for <glob:mode>',
    help: 'the mode of what matches; may be repeated',
    recorded: 'decisive',
  }),
  /** Overrides all three, by path in the archive. */
  modeByPath: optionOf<Record<string, Mode>>(modeTable, 'a table of modes', {
    default: {},
    recorded: 'decisive',
  }),
  ...CODEC_OPTIONS,
  ...WRAPPER_OPTIONS,
};

export const CODING_OPTIONS = { ...SCAN_OPTIONS, ...MODE_OPTIONS };

/** What a user of the app chooses for a job, apart from its files. */
export const CHOSEN_OPTIONS = { ...JOB_OPTIONS, ...MODE_OPTIONS };

export const OWNER_OPTIONS = {
  /** Leave out owners, groups, access lists and extended attributes. */
  skipOwners: switchOption({
    flag: '--skip-owners',
    help: 'leave out owners, access lists and extended attributes',
    recorded: 'decisive',
  }),
};

const SET_OPTIONS = {
  /** Makes a set: a folder of parts of at most this many bytes each. `add` keeps the set's own by default. */
  partSize: sizeOption(LEAST_PART_BYTES, {
    expected: 'at least 64 KiB',
    flag: '--part-size <size>',
    help: 'write a set: a folder of parts, none larger than this, such as 50G',
    recorded: 'decisive',
  }),
  /** The most bytes of the sources that one share of a set takes; by default, four times `partSize`. */
  shareSize: sizeOption(LEAST_PART_BYTES, {
    expected: 'at least 64 KiB',
    flag: '--share-size <size>',
    help: 'of a set: how much source one task takes (default: 4 times the part size)',
    recorded: 'decisive',
  }),
};

const COMMIT_OPTIONS = {
  ...CODING_OPTIONS,
  ...OWNER_OPTIONS,
  ...SET_OPTIONS,
  /** Repair data, in percent of the archive: 5 unless it is set, and none at 0. */
  parity: percentOption({
    flag: '--parity <percent>',
    help: 'how much repair data; 0 for none (default: 5)',
    recorded: 'changeable',
  }),
  /** Continue an interrupted job, with its options where none is given. */
  resume: switchOption({
    flag: '--resume',
    help: 'continue an interrupted job, with its own options',
  }),
  /** Replace an existing archive, and discard what another job has saved. */
  force: switchOption({
    flag: '--force',
    help: "replace an existing archive, and discard another job's saved work",
    recorded: 'changeable',
  }),
};

export const PACK_OPTIONS = { ...COMMIT_OPTIONS, ...ENCRYPTION_OPTIONS };

export const ADD_OPTIONS = {
  ...COMMIT_OPTIONS,
  ...KEY_OPTIONS,
  partSize: {
    ...SET_OPTIONS.partSize,
    help: 'of a set: the size of new parts (default: as before)',
  },
  force: { ...COMMIT_OPTIONS.force, help: 'discard what another, interrupted job has saved' },
  /** Take files whose path is in the archive with other content. */
  replace: switchOption({
    flag: '--replace',
    help: 'take files that have changed; their earlier versions stay',
    recorded: 'decisive',
  }),
};

export interface JobOptions extends OptionsOf<typeof JOB_OPTIONS>, RuntimeHooks {
  /** @internal Of the commit that the user chose from. The job fails if it finds another. */
  shownDigest?: string;
}
export type OpenOptions = OptionsOf<typeof OPEN_OPTIONS>;
export type ReadOptions = JobOptions & OpenOptions;
export type ScanOptions = JobOptions & OptionsOf<typeof SCAN_OPTIONS>;
export type CodingOptions = JobOptions & OptionsOf<typeof CODING_OPTIONS>;

export interface OutputOptions {
  /** @internal The stamp of the file that `force` is to replace. */
  replaces?: string;
}

export interface WriteOptions extends JobOptions, OutputOptions {
  /** @internal Stands between the job and the archive's file, so that tests can make it fail. */
  storage?: Storage;
}

export interface EntryHooks {
  /**
   * Of a set: takes the entries a batch at a time, and the result then has none. Without it, they must
   * all fit in memory. An archive's entries are always in the result.
   */
  onEntries?: (entries: FileReport[]) => Promise<void> | void;
}

export interface PackOptions extends WriteOptions, EntryHooks, OptionsOf<typeof PACK_OPTIONS> {
  /** Called as each file's frames pass their check. */
  onFile?: (file: FileReport) => void;
  /** @internal What the grammar takes where there is no `memory`, in place of what this machine allows. */
  grammarMemory?: number;
}

export type AddOptions = PackOptions & OptionsOf<typeof ADD_OPTIONS>;

export const REPAIR_OPTIONS = {
  ...JOB_OPTIONS,
  ...KEY_OPTIONS,
  passphraseFile: {
    ...KEY_OPTIONS.passphraseFile,
    help: 'mending needs no key; with one, every file is decoded too',
  },
  /** Replace an existing archive. */
  force: switchOption({ flag: '--force', help: 'replace an existing archive' }),
};
export type RepairOptions = WriteOptions & EntryHooks & OptionsOf<typeof REPAIR_OPTIONS>;

export const ENCRYPT_OPTIONS = {
  ...JOB_OPTIONS,
  ...ENCRYPTION_OPTIONS,
  /** It is implied, and is taken so that the options of `pack` fit. */
  encrypt: switchOption({}),
  /** Replace an existing archive. */
  force: switchOption({ flag: '--force', help: 'replace an existing archive' }),
};
export type EncryptOptions = WriteOptions & OptionsOf<typeof ENCRYPT_OPTIONS>;

export const REMOVE_OPTIONS = {
  ...JOB_OPTIONS,
  ...INCLUDE_OPTIONS,
  ...KEY_OPTIONS,
  /** Say what would happen, and change nothing. */
  dryRun: switchOption({ flag: '--dry-run', help: 'say what would happen, and change nothing' }),
};
export type RemoveOptions = WriteOptions & OptionsOf<typeof REMOVE_OPTIONS>;

/** The options that an unfinished job keeps. */
export type RecordedOptions = Omit<
  OptionsOf<typeof PACK_OPTIONS & typeof ADD_OPTIONS>,
  'threads' | 'device' | 'resume' | keyof typeof KEY_OPTIONS
>;
