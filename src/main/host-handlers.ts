import { access } from 'node:fs/promises';
import { join } from 'node:path';
import { app, clipboard, shell } from 'electron';
import type { HostReplies } from '../contract/replies.js';
import type { HostRequests } from '../contract/requests.js';
import type { Dialogs } from './dialogs.js';
import { enableCommands } from './menu.js';
import type { Picks } from './picks.js';
import type { Settings } from './settings.js';
import type { Supervisor } from './supervisor.js';

export type HostHandlers = {
  [Name in keyof HostRequests]: (
    input: HostRequests[Name],
  ) => HostReplies[Name] | Promise<HostReplies[Name]>;
};

export interface Host {
  dialogs: Dialogs;
  picks: Picks;
  settings: Settings;
  supervisor: Supervisor;
  onReady: () => void;
}

function exists(path: string): Promise<boolean> {
  return access(path).then(
    () => true,
    () => false,
  );
}

export function hostHandlers(host: Host): HostHandlers {
  const { dialogs, picks, settings, supervisor } = host;
  return {
    ready: () => void host.onReady(),
    recent: () =>
      Promise.all(
        settings.values.recent.map(async (archive) => ({
          ...archive,
          path: picks.grant(archive.path, 'archive'),
          exists: await exists(archive.path),
        })),
      ),
    forget: ({ archive }) => void settings.forget(archive),
    chooseSources: ({ files }) => dialogs.chooseSources(files),
    chooseArchive: () => dialogs.chooseArchive(),
    chooseSet: ({ part }) => dialogs.chooseSet(part),
    chooseTarget: () => dialogs.chooseTarget(),
    chooseKeyFile: () => dialogs.chooseKeyFile(),
    chooseRecoveryFile: ({ archive }) => dialogs.chooseRecoveryFile(archive),
    chooseOutput: (request) => dialogs.chooseOutput(request),
    chooseListFile: ({ label }) => dialogs.chooseListFile(label),
    suggestOutput: (request) => dialogs.suggestOutput(request),
    samplePlace: () =>
      picks.grant(join(app.getPath('userData'), 'samples', 'synthetic-lab'), 'source', 'target'),
    reveal: ({ path }) => void shell.showItemInFolder(path),
    // From Electron 44 on, this is a promise.
    copy: async ({ text }) => void (await clipboard.writeText(text)),
    cancel: ({ request }) => void supervisor.cancel((name) => name === request),
    offer: ({ commands }) => void enableCommands(commands),
  };
}
