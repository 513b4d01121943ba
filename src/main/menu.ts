import { app, Menu, type MenuItemConstructorOptions, nativeTheme } from 'electron';
import { type Command, COMMANDS } from '../contract/events.js';
import { canInstallCommand, installCommand } from './install-command.js';
import { type Settings, THEMES } from './settings.js';

type Item = MenuItemConstructorOptions;

const SEPARATOR: Item = { type: 'separator' };
const THEME_LABELS = { system: 'Same as the System', light: 'Light', dark: 'Dark' };

function themeItems(settings: Settings): Item[] {
  return THEMES.map((theme) => ({
    id: theme,
    label: THEME_LABELS[theme],
    type: 'radio',
    checked: settings.values.theme === theme,
    click() {
      nativeTheme.themeSource = theme;
      settings.update({ theme });
    },
  }));
}

export function installMenu(settings: Settings, run: (command: Command) => void): void {
  const item = (command: Command, label: string, accelerator?: string): Item => ({
    id: command,
    label,
    accelerator,
    click: () => run(command),
  });
  const template: Item[] = [
    {
      label: '&File',
      submenu: [
        item('chooseFolders', 'Choose Folders…', 'CmdOrCtrl+N'),
        item('chooseFiles', 'Choose Files…', 'CmdOrCtrl+Shift+N'),
        item('openArchive', 'Open Archive…', 'CmdOrCtrl+O'),
        item('openSet', 'Open Set…'),
        SEPARATOR,
        item('home', 'Back to Start', 'CmdOrCtrl+W'),
        { role: 'quit' },
      ],
    },
    { role: 'editMenu' },
    {
      label: '&Archive',
      submenu: [
        item('search', 'Search', 'CmdOrCtrl+F'),
        item('verify', 'Verify', 'CmdOrCtrl+K'),
        item('compare', 'Compare with a Folder…', 'CmdOrCtrl+Shift+K'),
        item('parts', 'Parts…'),
        item('restore', 'Restore…', 'CmdOrCtrl+R'),
        item('openFolder', 'Open as a Folder', 'CmdOrCtrl+Shift+O'),
        SEPARATOR,
        item('add', 'Add Folders…', 'CmdOrCtrl+Shift+A'),
        item('remove', 'Remove Selection…'),
        item('protect', 'Protect…'),
        item('repair', 'Repair…'),
        item('reindex', 'Rebuild Index…'),
        item('encrypt', 'Encrypt a Copy…'),
        item('keys', 'Keys…'),
        SEPARATOR,
        item('export', 'Export Files…', 'CmdOrCtrl+Shift+E'),
        item('report', 'Export Report…', 'CmdOrCtrl+E'),
      ],
    },
    {
      label: '&View',
      submenu: [
        { label: 'Theme', submenu: themeItems(settings) },
        SEPARATOR,
        { role: 'zoomIn' },
        { role: 'zoomOut' },
        { role: 'resetZoom' },
        { role: 'togglefullscreen' },
      ],
    },
    {
      label: '&Help',
      submenu: [
        item('sample', 'Try It on Sample Data'),
        {
          label: 'Install the Command Line',
          visible: canInstallCommand(),
          click: () => void installCommand(),
        },
        { role: 'about' },
      ],
    },
  ];
  if (process.platform === 'darwin') template.unshift({ role: 'appMenu' });
  app.setAboutPanelOptions({ applicationName: app.name, applicationVersion: app.getVersion() });
  Menu.setApplicationMenu(Menu.buildFromTemplate(template));
}

export function enableCommands(enabled: string[]): void {
  for (const command of Object.keys(COMMANDS)) {
    const item = Menu.getApplicationMenu()?.getMenuItemById(command);
    if (item) item.enabled = enabled.includes(command);
  }
}
