import { addon } from '../../base/addon.js';
import type { Account } from './ownership.js';

interface LookUp {
  (id: number): string | undefined;
  (name: string): number | undefined;
}

/** This system's users, or its groups. A directory service may be slow, so answers are kept. */
class Accounts {
  private readonly byId = new Map<number, Account>();
  private readonly ids = new Map<string, number | undefined>();

  constructor(private readonly lookUpName: 'lookUpUser' | 'lookUpGroup') {}

  withId(id: number): Account {
    let account = this.byId.get(id);
    if (!account) this.byId.set(id, (account = { id, name: this.lookUp(id) ?? '' }));
    return account;
  }

  /**
   * This system's number for an account of any system: by its name, or else its own number. There is
   * none if that number is someone else's here, who must not be given the data.
   */
  idOf({ id, name }: Account): number | undefined {
    if (name === '' || this.withId(id).name === name) return id;
    if (!this.ids.has(name))
      this.ids.set(name, name.includes('\0') ? undefined : this.lookUp(name));
    return this.ids.get(name) ?? (this.withId(id).name === '' ? id : undefined);
  }

  private get lookUp(): LookUp {
    return addon<Record<typeof this.lookUpName, LookUp>>()[this.lookUpName];
  }
}

export const USERS = new Accounts('lookUpUser');
export const GROUPS = new Accounts('lookUpGroup');
