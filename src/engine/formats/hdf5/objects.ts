import { findAttribute } from './attributes.js';
import { datasetOf, type Dataset } from './dataset.js';
import { firstElements } from './first-elements.js';
import { readLinks, type Links } from './links.js';
import { readMessages, SharedMessages, type Message } from './object-header.js';
import type { Reader } from './reader.js';
import { MAX_VALUES, Values } from './values.js';

const MAX_SOFT_LINKS = 16;

/** A file's groups and datasets, for one piece of work. */
export class Objects {
  readonly shared: SharedMessages;
  #root: Hdf5Object | undefined;

  constructor(readonly reader: Reader) {
    this.shared = new SharedMessages(reader);
  }

  get root(): Hdf5Object {
    const { root } = this.reader.superblock;
    return (this.#root ??= new Hdf5Object(this, root, readMessages(this.reader, root)));
  }

  at(address: number): Hdf5Object | undefined {
    const messages = this.reader.attempt(() => readMessages(this.reader, address));
    return messages && new Hdf5Object(this, address, messages);
  }
}

/** A group or a dataset. A part of it that is broken is as good as absent. */
export class Hdf5Object {
  #links: Links | undefined;

  constructor(
    readonly objects: Objects,
    readonly address: number,
    private readonly messages: Message[],
  ) {}

  get links(): Links {
    return (this.#links ??= readLinks(this.objects.reader, this.messages));
  }

  dataset(): Dataset | undefined {
    const { reader, shared } = this.objects;
    return reader.attempt(() =>
      datasetOf((type) => {
        const message = this.messages.find((one) => one.type === type);
        return message && reader.over(shared.bodyOf(message));
      }),
    );
  }

  attribute(name: string): Values | undefined {
    return findAttribute(this.objects.reader, this.objects.shared, this.messages, name);
  }

  /** A dataset's first elements. */
  values(most = MAX_VALUES): Values | undefined {
    const { reader } = this.objects;
    const dataset = this.dataset();
    const bytes = dataset && reader.attempt(() => firstElements(reader, dataset, most));
    return dataset && bytes && new Values(reader, dataset, bytes);
  }

  /** The object at a path from this one, or from the root if it begins with a slash. */
  find(path: string, softLinks = { left: MAX_SOFT_LINKS }): Hdf5Object | undefined {
    const names = path.split('/').filter((name) => name !== '' && name !== '.');
    return names.reduce<Hdf5Object | undefined>(
      (group, name) => {
        const target = group?.links.get(name);
        if (typeof target === 'number') return this.objects.at(target);
        return target && softLinks.left-- > 0 ? group?.find(target, softLinks) : undefined;
      },
      path.startsWith('/') ? this.objects.root : this,
    );
  }
}
