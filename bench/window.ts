// How fast the real window answers. It needs the app built, a display and an Electron runtime.
//   npx tsx bench/window.ts CORPUS_DIR
import { mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { Driver } from '../test/window/driver.js';
import { CORPUS, median, packCommand, printTable, SCRATCH, secondsOf } from './support/measure.js';

const OPENINGS = 3;
const STEPS = 40;
const TARGET_MS = { open: 300, query: 300, stall: 100, step: 100 };
const USER_DATA = join(SCRATCH, 'user-data');

const results: (string | number)[][] = [];

function record(what: string, times: number[], targetMs: number | null): void {
  results.push([what, Math.round(median(times)), Math.round(Math.max(...times)), targetMs ?? '']);
}

async function launch(): Promise<Driver> {
  const driver = await Driver.launch(USER_DATA);
  await driver.resize(1920, 1080);
  await driver.settle();
  return driver;
}

/** Times, inside the page, from an action until its result has been drawn. */
function timeUntilDrawn(driver: Driver, action: string, done = 'true'): Promise<number> {
  return driver.page.evaluate(`(async () => {
    const pause = () => new Promise((resume) => setTimeout(resume));
    const started = performance.now();
    ${action};
    do await pause();
    while (document.querySelector('[data-busy]') || !(${done}));
    await new Promise(requestAnimationFrame);
    await pause();
    return performance.now() - started;
  })()`);
}

function click(label: string): string {
  return `[...document.querySelectorAll('button')]
    .find((button) => (button.ariaLabel ?? button.textContent.trim()) === '${label}').click()`;
}

function enter(label: string, value: string): string {
  return `const field = document.querySelector('[aria-label="${label}"]');
    field.value = '${value}';
    for (const type of ['input', 'change']) field.dispatchEvent(new Event(type))`;
}

/** The gaps between the ticks of a fast timer: any stall of its thread shows as a long one. */
const WATCH_GAPS = `globalThis.gaps = [];
  globalThis.lastTick = performance.now();
  void setInterval(() => gaps.push(-lastTick + (lastTick = performance.now())), 10)`;

function writeManyFiles(folders: number, filesPerFolder: number): string {
  const root = join(SCRATCH, 'study');
  rmSync(root, { recursive: true, force: true });
  for (let folder = 0; folder < folders; folder++) {
    mkdirSync(join(root, `subject-${folder}`), { recursive: true });
    for (let file = 0; file < filesPerFolder; file++) {
      const text = `${folder},${file}\n`.repeat(1 + ((file * folder * 7919 + file) % 97));
      writeFileSync(join(root, `subject-${folder}`, `trial-${file}.csv`), text);
    }
  }
  return root;
}

async function packWatchingForStalls(name: string, sources: string[]): Promise<string> {
  const archive = join(SCRATCH, `${sources.length}.cfa`);
  const driver = await launch();
  await driver.plan(...sources);
  await driver.saveAs(archive);
  await driver.settle();
  await driver.button(/^Pack \d/).focus();
  await Promise.all([driver.page.evaluate(WATCH_GAPS), driver.app.evaluate(WATCH_GAPS)]);
  await driver.page.keyboard.press('Enter');
  await driver.reach('archive');
  const gaps = await Promise.all([
    driver.page.evaluate<number[]>('gaps'),
    driver.app.evaluate<number[]>('gaps'),
  ]);
  record(`Gap in a 10 ms timer of the page or main, packing ${name}`, gaps.flat(), TARGET_MS.stall);
  await driver.quit();
  return archive;
}

function packedByCommand(source: string): string {
  const archive = join(SCRATCH, 'by-command.cfa');
  secondsOf(packCommand([source], archive, '--force'));
  return archive;
}

const SORTS = ['Original', 'Frames', 'Ratio', 'Encode', 'Check', 'Name', 'Ratio'].map(click);
const FILTERS = [
  ...['t', 'trial-9', 'subject-17/', ''].map((search) => enter('Search paths', search)),
  ...['other', 'All kinds'].map((kind) => enter('Filter by kind', kind)),
];
const FOLD_FIRST = `document.querySelector('.twisty').click()`;

/** In turn, so each starts from where the one before has left the table. */
const TABLE_ACTIONS: [what: string, actions: string[]][] = [
  [
    'open or close folders',
    [FOLD_FIRST, FOLD_FIRST, click('Close all folders'), click('Open all folders')],
  ],
  ['sort, all folders open', SORTS],
  ['search or filter, sorted by ratio', FILTERS],
  ['the same as one list', [enter('Show as', 'true'), ...SORTS, ...FILTERS]],
];

async function measureTable(name: string, archive: string, hasTargets = true): Promise<void> {
  const opening: number[] = [];
  const times = TABLE_ACTIONS.map((): number[] => []);
  for (let round = 0; round < OPENINGS; round++) {
    const driver = await launch();
    await driver.willPick(archive);
    const rowsShown = `document.querySelector('[role=rowgroup] [role=row]')`;
    opening.push(await timeUntilDrawn(driver, click('Open archive'), rowsShown));
    for (const [index, [, actions]] of TABLE_ACTIONS.entries()) {
      for (const action of actions) times[index]?.push(await timeUntilDrawn(driver, action));
    }
    await driver.quit();
  }
  record(`Open ${name}`, opening, hasTargets ? TARGET_MS.open : null);
  for (const [index, [what]] of TABLE_ACTIONS.entries()) {
    record(`… ${what}`, times[index] ?? [], hasTargets ? TARGET_MS.query : null);
  }
}

async function measureStepping(archive: string): Promise<void> {
  const driver = await launch();
  await driver.open(archive);
  for (const [what, search, button] of [
    ['Next slice of a 512 × 512 CT series', 'lidc0314', 'Next slice'],
    ['Next page of a 64-channel EEG', 'S003R03', 'Next page'],
    ['Next page of a genome', 'h-pylori', 'Next page'],
  ] as const) {
    await driver.inspect(search);
    await driver.page.getByRole('slider').fill('0');
    await driver.settle();
    const times: number[] = [];
    const slider = `document.querySelector('[type=range]')`;
    const atEnd = `${slider}.valueAsNumber + Number(${slider}.step) > Number(${slider}.max)`;
    while (times.length < STEPS && !(await driver.page.evaluate(atEnd))) {
      times.push(await timeUntilDrawn(driver, click(button)));
    }
    record(what, times, TARGET_MS.step);
    await driver.button('Back to the archive').click();
  }
  await driver.quit();
}

const kinds = ['eeg', 'ct', 'genome'].map((kind) => join(CORPUS, kind));
await measureStepping(await packWatchingForStalls('the corpus', kinds));
const study = await packWatchingForStalls('200,000 files', [writeManyFiles(200, 1000)]);
await measureTable('200,000 files in 200 folders', study);
await measureTable('200,000 files in one folder', packedByCommand(writeManyFiles(1, 200_000)));
await measureTable(
  '1,000,000 files in 1,000 folders',
  packedByCommand(writeManyFiles(1000, 1000)),
  false,
);
printTable(['In the window', 'Median ms', 'Worst ms', 'Target ms'], results);
