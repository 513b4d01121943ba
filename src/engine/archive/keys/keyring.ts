import type { Message } from '../../base/advice.js';
import { asBuffer, sha256 } from '../../base/bytes.js';
import { ColdframeError } from '../../base/errors.js';
import { systemMemory } from '../../runtime/memory-budget.js';
import { age } from './age.js';
import {
  encryptionFor,
  recipientHolder,
  unwrapWith,
  type Encryption,
  type KeyHolder,
  type WrappedKeys,
} from './encryption.js';
import { readIdentities, readPassphrase } from './key-files.js';

const PROMPT_TRIES = 3;
/** A shorter passphrase may turn up in any text by chance. */
const DISTINCTIVE_LENGTH = 8;
const TWO_SCRYPTS_MEMORY = 512 * 1024 * 1024;
/** A line ending, an arrow key, or what is left of text in another encoding. */
const UNTYPABLE = /(?!\t)[\p{Cc}\p{Cs}\ufeff\ufffd]/u;

/** An archive is encrypted, and no key fits it. That is never damage. */
export class LockedError extends ColdframeError {
  constructor(
    message: Message,
    readonly takesPassphrase: boolean,
  ) {
    super('failed', message);
  }
}

export interface Secrets {
  passphrase?: string;
  passphraseFile?: string;
  identityFiles?: string[];
}

/** Where a key file lies, for a process that was not given it. */
export interface KeyFileNote {
  path: string;
  /** Whether it opens the archive in question. */
  opens: boolean;
}

export interface KeyringSetup {
  /** Asks the user for a passphrase, and does not show what is typed. */
  ask?: (question: string) => string;
  /** For one that serves many archives. Otherwise a plain archive is refused once a key is given. */
  allowsPlain?: boolean;
}

const idOf = (files: Uint8Array[]): string => sha256(Buffer.concat(files)).toString('hex');

/** The secrets that a user has given, and what they have opened. Its fields show in no log. */
export class Keyring {
  /** Whether a key came with the request. */
  readonly isGiven: boolean;
  allowsPlain: boolean;
  readonly #isRoomy: boolean;
  readonly #ask: KeyringSetup['ask'];
  /** The one that came with the request. Those typed to open something may be slips. */
  readonly #given?: string;
  readonly #passphrases: string[] = [];
  readonly #identities: string[] = [];
  /** Those that were not given to it: passphrases have unlocked them, or it has learnt them. */
  readonly #unlocked: string[] = [];
  /** How many of the passphrases each locked identity has been tried with. */
  readonly #tried = new Map<string, number>();
  /** The passphrase of each locked identity, where that is known. */
  readonly #lockedWith = new Map<string, string>();
  /** What each key file that was given holds. */
  readonly #files = new Map<string, { passphrase?: string; identities?: string[] }>();
  /** The key files that an earlier step was given, each with the archive's key if it opens that. */
  readonly #noted = new Map<string, Uint8Array | undefined>();
  readonly #opened = new Map<string, Encryption>();

  constructor(
    secrets: Secrets & { memory?: number } = {},
    { ask, allowsPlain = false }: KeyringSetup = {},
  ) {
    this.#ask = ask;
    this.#isRoomy = (secrets.memory ?? systemMemory()) >= TWO_SCRYPTS_MEMORY;
    this.allowsPlain = allowsPlain;
    this.add(secrets);
    this.#given = this.#passphrases[0];
    this.isGiven = this.#passphrases.length + this.#identities.length > 0;
  }

  add({ passphrase, passphraseFile, identityFiles = [] }: Secrets): void {
    if (passphrase !== undefined && passphraseFile !== undefined) {
      throw new ColdframeError('usage', 'Give a passphrase or its file, not both.');
    }
    const given = passphraseFile === undefined ? passphrase : readPassphrase(passphraseFile);
    if (given !== undefined) this.#passphrases.push(normalised(given));
    if (passphraseFile !== undefined) this.#files.set(passphraseFile, { passphrase: given });
    for (const file of identityFiles) {
      const identities = readIdentities(file);
      this.#identities.push(...identities);
      this.#files.set(file, { identities });
    }
  }

  /** Takes over another's identities and what they have opened, but none of its passphrases. */
  learnFrom(other: Keyring): void {
    const identities = [...other.#identities, ...other.#unlocked];
    this.#unlocked.push(...identities.filter((one) => !this.#unlocked.includes(one)));
    for (const [file, held] of other.#files) if (held.identities) this.#files.set(file, held);
    for (const encryption of other.#opened.values()) this.remember(encryption);
  }

  /** Opens wrapped keys with what it has, and asks for nothing. */
  tryUnlock(wrapped: WrappedKeys): Encryption | undefined {
    const unwrap = (): Encryption | undefined =>
      unwrapWith(wrapped, [...this.#identities, ...this.#unlocked]);
    let found = this.#opened.get(idOf(wrapped)) ?? unwrap();
    for (const locked of wrapped.slice(1)) if (!found && this.#unlocks(locked)) found = unwrap();
    return found && this.remember(found);
  }

  /** `name` is for the prompt and for messages, and `remark` ends the message of a failure. */
  unlock(wrapped: WrappedKeys, name: string, remark = ''): Encryption {
    const hasPassphrase = wrapped.length > 1;
    let found = this.tryUnlock(wrapped);
    const ask = hasPassphrase && !this.isGiven ? this.#ask : undefined;
    for (let tries = 0; ask && !found && tries < PROMPT_TRIES; tries++) {
      const passphrase = ask(
        `${tries > 0 ? 'That does not open it. ' : ''}Passphrase of ${name}: `,
      );
      if (passphrase === '') break;
      this.add({ passphrase });
      found = this.tryUnlock(wrapped);
    }
    if (found) return found;
    const given = [
      ...(this.#passphrases.length > 0 ? ['passphrase'] : []),
      ...(this.#identities.length > 0 ? ['identity'] : []),
    ].join(' or ');
    const what = given ? `is encrypted, and this ${given} does not open it` : 'is encrypted';
    const advice = hasPassphrase ? 'give-passphrase' : 'give-identity';
    throw new LockedError([`${name} ${what}. `, { advice }, remark], hasPassphrase);
  }

  /** Whoever can write a plain archive could pass it off as the encrypted one. */
  requireNoKeyFor(name: string): void {
    if (!this.isGiven || this.allowsPlain) return;
    const message = `A key was given, but ${name} is not encrypted. If that is as it should be, give none.`;
    throw new ColdframeError('failed', message);
  }

  /** So that a job can read what it has written, though it was given only public keys. */
  remember(encryption: Encryption): Encryption {
    this.#opened.set(idOf(encryption.wrapped), encryption);
    return encryption;
  }

  /** A new key: for the given passphrase and the recipients, or else the identities. With none, it asks. */
  newEncryption(recipients: string[] = []): Encryption {
    const holders =
      recipients.length > 0
        ? recipients.map(recipientHolder)
        : this.#identities.map((one) => ({ recipient: age('recipientOf', one) ?? '' }));
    const passphrase = this.#given ?? (holders.length === 0 ? this.askForNew() : undefined);
    if (passphrase !== undefined) holders.unshift(this.passphraseHolder(passphrase));
    const made = encryptionFor(holders);
    const opened = unwrapWith(made.wrapped, [...this.#identities, ...this.#unlocked]);
    const isHeld = passphrase !== undefined || recipients.length === 0;
    if (opened ? !asBuffer(opened.key).equals(made.key) : isHeld) {
      const message = "The new key did not open what it had wrapped. Test this computer's memory.";
      throw new ColdframeError('failed', message);
    }
    return this.remember(made);
  }

  /** A key that was asked for, and would not open what is encrypted already. */
  lackedBy({ holders }: Encryption, recipients: string[] = []): string | undefined {
    const lacked = recipients
      .map(recipientHolder)
      .find(({ recipient }) => !holders.some((one) => one.recipient === recipient));
    if (lacked) return lacked.recipient;
    const isKept = this.#given === undefined || this.isPassphraseOf(holders, this.#given);
    return isKept ? undefined : 'this passphrase';
  }

  isPassphraseOf(holders: KeyHolder[], text: string): boolean {
    const passphrase = normalised(text);
    return holders.some(({ locked }) => {
      if (!locked) return false;
      const known = this.#lockedWith.get(idOf([locked]));
      return known === undefined ? this.#unlocksWith(locked, passphrase) : known === passphrase;
    });
  }

  /** Makes it answer for the key files that an earlier step was given. It does not read them. */
  noteFiles(notes: KeyFileNote[], { key }: Encryption): void {
    for (const { path, opens } of notes) this.#noted.set(path, opens ? key : undefined);
  }

  /** The key files that were given. */
  get files(): string[] {
    return [...this.#files.keys(), ...this.#noted.keys()];
  }

  /** Those of the given key files that open an archive. */
  filesOpening({ holders, key }: Encryption): string[] {
    const isHolder = (identity: string): boolean => {
      const own = age('recipientOf', identity);
      return holders.some(({ recipient }) => recipient === own);
    };
    const given = [...this.#files].filter(([, { passphrase, identities = [] }]) =>
      passphrase ? this.isPassphraseOf(holders, passphrase) : identities.some(isHolder),
    );
    const noted = [...this.#noted].filter(([, opened]) => opened && asBuffer(opened).equals(key));
    return [...given, ...noted].map(([file]) => file);
  }

  /** Whether a text gives away a secret key, or a passphrase that this has. */
  isSecretIn(text: string): boolean {
    const reveals = (passphrase: string): boolean =>
      passphrase.length < DISTINCTIVE_LENGTH
        ? normalised(text).trim() === passphrase
        : normalised(text).includes(passphrase);
    return /AGE-SECRET-KEY-/i.test(text) || this.#passphrases.some(reveals);
  }

  holds({ recipient }: KeyHolder): boolean {
    return [...this.#identities, ...this.#unlocked].some(
      (one) => age('recipientOf', one) === recipient,
    );
  }

  passphraseHolder(passphrase: string): KeyHolder {
    if (UNTYPABLE.test(passphrase)) {
      const message =
        'The passphrase holds a line ending, a control character or text that is not UTF-8, so it could not be typed again.';
      throw new ColdframeError('usage', message);
    }
    const identity = age('newIdentity');
    this.#passphrases.push(normalised(passphrase));
    this.#unlocked.push(identity);
    const locked = age('lock', `${identity}\n`, normalised(passphrase), this.#isRoomy);
    this.#lockedWith.set(idOf([locked]), normalised(passphrase));
    return { recipient: age('recipientOf', identity) ?? '', locked };
  }

  askForNew(): string {
    if (!this.#ask) {
      throw new ColdframeError('usage', ['Encrypting needs a key. ', { advice: 'choose-key' }]);
    }
    const passphrase = this.#ask('New passphrase (if it is lost, so is the data): ');
    if (passphrase === '') throw new ColdframeError('usage', 'The passphrase is empty.');
    if (this.#ask('The same again: ') === passphrase) return passphrase;
    throw new ColdframeError('usage', 'The two passphrases differ.');
  }

  #unlocks(locked: Uint8Array): boolean {
    const id = idOf([locked]);
    // The newest is the likeliest, and each try is slow on purpose.
    const untried = [...new Set(this.#passphrases)].slice(this.#tried.get(id) ?? 0).reverse();
    this.#tried.set(id, new Set(this.#passphrases).size);
    return untried.some((passphrase) => this.#unlocksWith(locked, passphrase));
  }

  #unlocksWith(locked: Uint8Array, passphrase: string): boolean {
    const identity = age('unlock', locked, passphrase);
    if (identity === null) return false;
    this.#unlocked.push(identity.trim());
    this.#lockedWith.set(idOf([locked]), passphrase);
    return true;
  }
}

/** Systems differ in how they encode a typed letter with an accent. */
function normalised(passphrase: string): string {
  return passphrase.normalize('NFC');
}

export function keyringOf(options: Secrets & { keyring?: Keyring }): Keyring {
  return options.keyring ?? new Keyring(options);
}

/** For a job on many archives, of which only some may be encrypted. */
export function keyringForMany(options: Secrets & { keyring?: Keyring }): Keyring {
  return Object.assign(keyringOf(options), { allowsPlain: true });
}
