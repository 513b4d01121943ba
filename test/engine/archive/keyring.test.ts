import { expect, it, onTestFinished, vi } from 'vitest';
import * as ageCalls from '../../../src/engine/archive/keys/age.js';
import { Keyring } from '../../../src/engine/archive/keys/keyring.js';

const passphrase = 'five words that nobody guesses';

it.each([undefined, 256 << 20])(
  'a new passphrase opens its key, with %s bytes of memory',
  (memory) => {
    const { key, wrapped } = new Keyring({ passphrase, memory }).newEncryption();
    expect(new Keyring({ passphrase }).tryUnlock(wrapped)?.key).toEqual(Uint8Array.from(key));
  },
);

it('refuses a key that changed while it was wrapped', () => {
  const { age } = ageCalls;
  const spy = vi.spyOn(ageCalls, 'age').mockImplementation(((name, text, ...rest) => {
    const spoilt = name === 'encrypt' && `key ${'0'.repeat(64)}\n`;
    return age(name, spoilt || text, ...rest);
  }) as typeof age);
  onTestFinished(() => spy.mockRestore());
  expect(() => new Keyring({ passphrase }).newEncryption()).toThrow('did not open');
});
