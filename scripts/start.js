import { findElectron, prepareApp, prepareEngine, run } from './setup.js';

prepareEngine();
const electron = findElectron();
if ('executable' in electron) {
  prepareApp();
  // Chromium will not start its sandbox as root.
  const asRoot = process.getuid?.() === 0 ? ['--no-sandbox'] : [];
  run(electron.executable, ['.', ...asRoot, ...process.argv.slice(2)]);
} else {
  console.log(`${electron.reason}, so the app cannot open. Running "coldframe demo" instead.\n`);
  run(process.execPath, ['dist/cli.cjs', 'demo']);
}
