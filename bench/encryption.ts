// What encryption adds to the size of 900 MB, and to the time of packing and restoring it.
import { statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { generateX25519Identity, identityToRecipient } from 'age-encryption';
import {
  COMPARISON_HEADINGS,
  CORPUS,
  SCRATCH,
  THREADS,
  coldframe,
  comparisonCells,
  packCommand,
  printTable,
  resourcesSideBySide,
  secondsOf,
} from './support/measure.js';
import { writeSlices } from './support/workloads.js';

const ROUNDS = 7;

const at = (name: string): string => join(SCRATCH, name);
const identity = await generateX25519Identity();
writeFileSync(at('identity'), identity);
writeFileSync(at('passphrase'), 'five words make a passphrase');
const withPassphrase = ['--passphrase-file', at('passphrase')];
const SIDES = [
  { name: 'plain', toPack: [], toOpen: [] },
  {
    name: 'public key',
    toPack: ['--recipient', await identityToRecipient(identity)],
    toOpen: ['--identity', at('identity')],
  },
  { name: 'passphrase', toPack: withPassphrase, toOpen: withPassphrase },
].map((side) => ({ ...side, archive: at(`${side.name}.cfa`) }));

const source = writeSlices(at('study'), CORPUS);
const prepare = (): void => void secondsOf(['sync']);
const packing = resourcesSideBySide(
  ROUNDS,
  SIDES.map(({ archive, toPack }) => ({
    command: packCommand([source], archive, '--quiet', ...toPack),
    output: archive,
    prepare,
  })),
);
const output = at('restored');
const onCpu = ['--threads', `${THREADS}`, '--device', 'cpu'];
const restoring = resourcesSideBySide(
  ROUNDS,
  SIDES.map(({ archive, toOpen }) => ({
    command: coldframe('extract', '--skip-flush', archive, '-o', output, ...onCpu, ...toOpen),
    output,
    prepare,
  })),
);

const sizes = SIDES.map(({ archive }) => statSync(archive).size);
const rows = Object.entries({ Pack: packing, Restore: restoring }).flatMap(
  ([job, [plain, ...rest]]) =>
    rest.map((side, index) => [
      `${job}, ${SIDES[index + 1]?.name}`,
      ...comparisonCells(plain ? [side, plain] : []),
      job === 'Pack'
        ? `${(100 * ((sizes[index + 1] ?? NaN) / (sizes[0] ?? NaN) - 1)).toFixed(3)}%`
        : '',
    ]),
);
printTable(['Encrypted / plain', ...COMPARISON_HEADINGS, 'Size added'], rows);
