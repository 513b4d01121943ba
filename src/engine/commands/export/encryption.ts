import type { Archive } from '../../archive/archive.js';
import { renewed, type Encryption } from '../../archive/keys/encryption.js';
import { ENCRYPTION_OPTIONS, KEY_OPTIONS } from '../../archive/keys/key-options.js';
import { Keyring } from '../../archive/keys/keyring.js';
import { switchOption, type OptionsOf } from '../../base/option.js';

/** Who can open a `cfa` export. `passphrase` and the like open only the archive that is read. */
export const EXPORT_KEY_OPTIONS = {
  recipients: {
    ...ENCRYPTION_OPTIONS.recipients,
    help: 'encrypt a cfa for this age public key; may be repeated',
  },
  newPassphrase: KEY_OPTIONS.passphrase,
  newPassphraseFile: {
    ...KEY_OPTIONS.passphraseFile,
    flag: '--new-passphrase-file <file>',
    help: 'encrypt a cfa with the passphrase in this file',
  },
  /** Without one of the three above, the command line asks for a new passphrase. */
  encrypt: switchOption({ flag: '--encrypt', help: 'encrypt a cfa with a new passphrase' }),
  /** Do not encrypt the export of an encrypted archive. */
  plain: switchOption({ flag: '--plain', help: 'do not encrypt a cfa, though the archive is' }),
};
export type ExportKeyOptions = OptionsOf<typeof EXPORT_KEY_OPTIONS>;

function givesKey({
  recipients = [],
  newPassphrase,
  newPassphraseFile,
}: ExportKeyOptions): boolean {
  return recipients.length > 0 || (newPassphrase ?? newPassphraseFile) !== undefined;
}

export function asksForEncryption(options: ExportKeyOptions): boolean {
  return !!options.encrypt || givesKey(options);
}

/** The export's key is always new, so that whoever opens it cannot open the archive with that. */
export function encryptionOfExport(
  from: Archive,
  options: ExportKeyOptions,
  keyring: Keyring,
): Encryption | undefined {
  if (!asksForEncryption(options)) return options.plain ? undefined : renewed(from.encryption);
  const passphrase = givesKey(options) ? options.newPassphrase : keyring.askForNew();
  return new Keyring({ passphrase, passphraseFile: options.newPassphraseFile }).newEncryption(
    options.recipients,
  );
}
