// What `--parity 5` adds to the size and time of packing, and whether it mends what it should.
//   npx tsx bench/parity.ts FOLDER...
import { execFileSync } from 'node:child_process';
import { mkdtempSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { PACKAGE_ROOT } from '../src/engine/package-root.js';
import { promisedHarms } from '../test/support/harm.js';

const REPEATS = 7;

function timed(...args: string[]): number {
  const started = performance.now();
  execFileSync(process.execPath, [join(PACKAGE_ROOT, 'dist/cli.cjs'), ...args], {
    stdio: 'ignore',
  });
  return performance.now() - started;
}

function median(values: number[]): number {
  return values.toSorted((a, b) => a - b)[values.length >> 1] ?? NaN;
}

function added(plain: number, protectedValue: number, unit: string): string {
  const percent = (100 * (protectedValue / plain - 1)).toFixed(2);
  return `${Math.round(plain)} -> ${Math.round(protectedValue)} ${unit}, ${percent}% more`;
}

const folder = mkdtempSync(join(tmpdir(), 'coldframe-parity-'));
const at = (name: string): string => join(folder, `${name}.cfa`);
try {
  const pack = (parity: string): number => {
    rmSync(at(parity), { force: true });
    return timed('pack', ...process.argv.slice(2), '-o', at(parity), '--parity', parity);
  };
  // In turn, so that both meet the same load.
  const runs = Array.from({ length: REPEATS }, () => ({ without: pack('0'), with: pack('5') }));
  const times = (side: 'without' | 'with'): number => median(runs.map((run) => run[side]));
  console.log(`size: ${added(statSync(at('0')).size, statSync(at('5')).size, 'bytes')}`);
  console.log(`time: ${added(times('without'), times('with'), 'ms')}`);

  const whole = readFileSync(at('5'));
  for (const [name, harm] of Object.entries(promisedHarms(whole.length))) {
    writeFileSync(at('damaged'), harm(whole));
    const ms = timed('repair', at('damaged'), '-o', at('mended'), '--force');
    const exact = readFileSync(at('mended')).equals(whole);
    console.log(`${name}: ${exact ? 'mended exactly' : 'NOT MENDED'} in ${Math.round(ms)} ms`);
    if (!exact) process.exitCode = 1;
  }
} finally {
  rmSync(folder, { recursive: true });
}
