import { ColdframeError } from '../../engine/base/errors.js';
import { counted } from '../../engine/base/wording.js';
import { KEYS_OPTIONS } from '../../engine/commands/keys/keys.js';
import { keys, saveWrappedKeys, type KeysOptions, type KeysReport } from '../../engine/index.js';
import type { CliCommand, Outcome } from '../command.js';
import { labelled, readOutcome, replacedLines } from '../outcomes.js';

const NOT_UNDONE =
  'A removed key still opens every copy and backup that was made before now, and what was read with it stays read.';

type KeysFlags = KeysOptions & { askPassphrase?: boolean; saveWrapped?: string };

function keysOutcome(report: KeysReport): Outcome {
  const { archive, keysAdded, keysRemoved } = report;
  const outcome = readOutcome(report);
  return {
    ...outcome,
    summary: [
      ...report.keys.map(({ name, given }) => (given ? `${name}  (given here)` : name)),
      ...replacedLines(report),
      ...(keysAdded > 0 ? [`${counted(keysAdded, 'key')} added. Each opens every commit.`] : []),
      ...(keysRemoved > 0
        ? [
            `${counted(keysRemoved, 'key')} removed. ${archive} was encrypted anew, and verified.`,
            NOT_UNDONE,
          ]
        : []),
      ...(keysAdded + keysRemoved > 0 ? [`Its digest is now ${report.digest}.`] : []),
    ],
    problems: [...labelled('Warning', report.warnings), ...(outcome.problems ?? [])],
  };
}

async function savingOutcome(archive: string, folder: string, flags: KeysFlags): Promise<Outcome> {
  if (flags.addRecipients || flags.addPassphraseFile || flags.askPassphrase || flags.remove) {
    throw new ColdframeError(
      'usage',
      'Change the keys first, and save them with a second command.',
    );
  }
  const saved = await saveWrappedKeys(archive, folder);
  return { json: { archive, saved }, summary: saved.map((path) => `Wrote ${path}.`) };
}

export const keysCommand: CliCommand<[string], KeysFlags> = {
  usage: 'keys <archive>',
  description: 'list, add and remove the keys of an encrypted archive',
  flags: {
    ...KEYS_OPTIONS,
    askPassphrase: { flag: '--add-passphrase', help: 'ask for a passphrase that opens it too' },
    saveWrapped: {
      flag: '--save-wrapped <dir>',
      help: "write the age files that wrap the archive's key; needs no key",
    },
  },
  async run([archive], flags) {
    if (flags.saveWrapped !== undefined) return savingOutcome(archive, flags.saveWrapped, flags);
    if (!flags.askPassphrase) return keysOutcome(await keys(archive, flags));
    // The old passphrase is asked for before the new one.
    await keys(archive, { keyring: flags.keyring });
    return keysOutcome(
      await keys(archive, { ...flags, addPassphrase: flags.keyring?.askForNew() }),
    );
  },
};
