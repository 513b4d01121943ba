import { open } from 'node:fs/promises';
import { join } from 'node:path';
import type { Opened } from '../contract/opened.js';
import type { ArchiveRef } from '../contract/requests.js';
import { nameOf } from '../engine/base/path-text.js';
import { cat, mount } from '../engine/index.js';
import { NAME_RULES } from '../engine/store/names/name-rules.js';
import type { Archives } from './archives.js';
import type { Call, Handlers } from './call.js';
import { placeOfWhole } from './copies.js';
import { PrivateFolders } from './private-folders.js';

/** Changes to a copy would be lost with it. */
const READ_ONLY = 0o400;
/** What some system forbids in a name, and bytes that are not UTF-8. */
const UNFIT_FOR_NAME = /[\\:*?"<>|\p{Cc}\p{Cs}]/gu;

interface Held extends Opened {
  close(): unknown;
}

/** The mounted folders and temporary copies. None outlasts this process. */
export class OpenedPlaces {
  /** By what they show. */
  private readonly held = new Map<string, Held>();
  private readonly opening = new Map<string, Promise<Held>>();
  private readonly folders: PrivateFolders;

  constructor(
    private readonly archives: Archives,
    dataFolder: string,
  ) {
    this.folders = new PrivateFolders(dataFolder);
  }

  get all(): Opened[] {
    return Array.from(this.held.values(), openedOf);
  }

  folder(view: ArchiveRef, call: Call): Promise<Opened> {
    const { archive, commit, digest: shownDigest } = view;
    return this.once(view, null, async (key) => {
      const folder = this.folders.make('folder');
      const mounted = await mount(archive, folder.path, {
        commit,
        shownDigest,
        ...call,
        onFailure: ({ kind }) => {
          if (kind === 'damage') this.archives.distrust(archive).catch(() => undefined);
        },
      }).catch((error: unknown) => {
        folder.remove();
        throw error;
      });
      // The user may unmount it from outside, too.
      const ended = Promise.allSettled([mounted.ended]).then(() => {
        this.held.delete(key);
        folder.remove();
      });
      const close = (): Promise<unknown> => Promise.allSettled([mounted.unmount(), ended]);
      return { kind: 'folder', location: folder.path, archive, close };
    });
  }

  copy(view: ArchiveRef, path: string, call: Call): Promise<Opened> {
    const { archive, commit, digest: shownDigest } = view;
    return this.once(view, path, async (key) => {
      const folder = this.folders.make('copy');
      const location = join(
        folder.path,
        NAME_RULES.windows.fit(nameOf(path).replace(UNFIT_FOR_NAME, '_')),
      );
      try {
        const file = await open(location, 'wx', READ_ONLY);
        const write = (bytes: Uint8Array): Promise<void> => file.writeFile(bytes);
        await cat(archive, path, write, { commit, shownDigest, ...call }).finally(() =>
          file.close(),
        );
      } catch (error) {
        folder.remove();
        throw error;
      }
      const close = (): void => {
        this.held.delete(key);
        folder.remove();
      };
      return { kind: 'copy', location, archive, close };
    });
  }

  async close(matches: (one: Opened) => boolean): Promise<void> {
    await Promise.all([...this.held.values()].filter(matches).map((one) => one.close()));
  }

  /** All that shows this archive, under any name, or one of its parts. */
  closeAllOf(archive: string): Promise<void> {
    const whole = placeOfWhole(archive);
    return this.close((one) => placeOfWhole(one.archive) === whole);
  }

  private async once(
    view: ArchiveRef,
    path: string | null,
    make: (key: string) => Promise<Held>,
  ): Promise<Opened> {
    await this.archives.reread(view);
    const key = JSON.stringify([view.archive, view.digest, path]);
    const known = this.held.get(key) ?? this.opening.get(key);
    if (known) return openedOf(await known);
    const making = make(key).finally(() => this.opening.delete(key));
    this.opening.set(key, making);
    const made = await making;
    this.held.set(key, made);
    return openedOf(made);
  }
}

function openedOf({ kind, location, archive }: Opened): Opened {
  return { kind, location, archive };
}

export function openedHandlers(
  places: OpenedPlaces,
): Handlers<'opened' | 'openFolder' | 'openCopy' | 'showOpened' | 'closeOpened'> {
  return {
    opened: () => places.all,
    openFolder: (view, call) => places.folder(view, call),
    openCopy: ({ path, ...view }, call) => places.copy(view, path, call),
    showOpened: ({ location }) => places.all.find((one) => one.location === location) ?? null,
    async closeOpened({ locations }) {
      await places.close(({ location }) => locations?.includes(location) ?? true);
    },
  };
}
