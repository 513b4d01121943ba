import { constants } from 'node:os';
import { getSystemErrorMap } from 'node:util';
import { onTestFinished, vi } from 'vitest';
import { diskStorage, type Storage, type StorageFile } from '../../src/engine/store/storage.js';

export function systemError(code: keyof typeof constants.errno) {
  // Node's numbers are not the system's own on Windows.
  const [errno] = [...getSystemErrorMap()].find(([, [name]]) => name === code) ?? [
    -constants.errno[code],
  ];
  return Object.assign(new Error(code), { code, errno });
}

/** Storage that asks `before` ahead of each change. It may throw, or do half of a write first. */
export function watchedStorage(before: (call: string, tear: () => void) => void): Storage {
  const whole = () => undefined;
  const watched = (file: StorageFile): StorageFile => ({
    ...file,
    write(bytes, offset) {
      // A slot lies within one sector, which a drive writes whole or not at all.
      const tear =
        bytes.length > 512 ? () => file.write(bytes.subarray(0, bytes.length >> 1), offset) : whole;
      before('write', tear);
      file.write(bytes, offset);
    },
    truncate: (length) => (before('truncate', whole), file.truncate(length)),
    sync: async () => (before('sync', whole), file.sync()),
  });
  return {
    create: (path, permissions) => (
      before('create', whole),
      watched(diskStorage.create(path, permissions))
    ),
    open: (path) => watched(diskStorage.open(path)),
    link: (from, to) => (before('link', whole), diskStorage.link(from, to)),
    rename: (from, to) => (before('rename', whole), diskStorage.rename(from, to)),
    remove: (path) => (before('remove', whole), diskStorage.remove(path)),
    syncFolder: async (path) => (before('syncFolder', whole), diskStorage.syncFolder(path)),
  };
}

/** The drive is full for one write: that to the `nth` new file whose name matches. */
export function fullDriveAt(name: RegExp, nth = 1): void {
  const { create } = diskStorage;
  const spy = vi.spyOn(diskStorage, 'create').mockImplementation((path, permissions) => {
    const file = create(path, permissions);
    if (!name.test(path) || --nth !== 0) return file;
    return {
      ...file,
      write() {
        throw systemError('ENOSPC');
      },
    };
  });
  onTestFinished(() => spy.mockRestore());
}
