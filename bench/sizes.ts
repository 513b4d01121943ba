// Each corpus folder's whole archive, beside the sizes in the corpus's peers.tsv.
import { readFileSync, rmSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { CORPUS, SCRATCH, packCommand, printTable, secondsOf } from './support/measure.js';
import { plotShares } from './support/plot.js';

const KINDS = ['eeg', 'ct', 'genome', 'instruments'];
/** The genome peers are made for neither, so these stay out of the mean. */
const NO_GENOMES = ['genome/fastq', 'genome/protein'];

const peersByFolder = new Map<string, Map<string, number>>();
for (const line of readFileSync(join(CORPUS, 'peers.tsv'), 'utf8').trim().split('\n').slice(1)) {
  const [folder = '', peer = '', bytes] = line.split('\t');
  if (!KINDS.some((kind) => folder.startsWith(`${kind}/`))) continue;
  peersByFolder.set(
    folder,
    (peersByFolder.get(folder) ?? new Map<string, number>()).set(peer, Number(bytes)),
  );
}

const results = Array.from(peersByFolder, ([folder, peers]) => {
  const archive = join(SCRATCH, 'a.cfa');
  secondsOf(packCommand([join(CORPUS, folder)], archive, '--parity', '0'));
  const bytes = statSync(archive).size;
  rmSync(archive);
  const [best, bestBytes] = [...peers].reduce((a, b) => (b[1] < a[1] ? b : a));
  return {
    folder,
    bytes,
    raw: peers.get('raw') ?? NaN,
    best,
    share: bytes / bestBytes,
    ofZstd: bytes / (peers.get('tar-zstd-3') ?? NaN),
  };
});

printTable(
  ['Kind', 'Folders', 'Share of the best peer, geometric mean', 'Worst'],
  KINDS.map((kind) => {
    const shares = results
      .filter(({ folder }) => folder.startsWith(`${kind}/`) && !NO_GENOMES.includes(folder))
      .map(({ share }) => share);
    const mean = Math.exp(shares.reduce((sum, share) => sum + Math.log(share), 0) / shares.length);
    return [kind, shares.length, mean.toFixed(3), Math.max(...shares).toFixed(3)];
  }),
);
plotShares(
  'sizes',
  "Archive size as a share of the best peer's",
  results.map(({ folder, share }) => [folder, share]),
);
printTable(
  ['Folder', 'Bytes', 'Archive', 'Ratio', 'Share of tar and zstd -3', 'Best peer', 'Share of it'],
  results.map(({ folder, raw, bytes, ofZstd, best, share }) => [
    folder,
    raw,
    bytes,
    (raw / bytes).toFixed(2),
    Number.isNaN(ofZstd) ? '' : ofZstd.toFixed(3),
    best,
    share.toFixed(3),
  ]),
);
