// The memory that an HDF5 file of very many chunks takes.
import { statSync } from 'node:fs';
import { join } from 'node:path';
import {
  SCRATCH,
  THREADS,
  coldframe,
  packCommand,
  printTable,
  resourcesOf,
  type Command,
} from './support/measure.js';
import { runWriters } from './support/writers.js';

const CHUNKS = Number(process.argv[3] ?? 1e6);

// Real samples, repeated at a distance that no frame spans.
runWriters(SCRATCH, {
  large: `
rows = 10_000 // R.shape[1] + 1
shuffled = [one.view('u1').reshape(-1, 2).T.tobytes() for one in R[:len(R) // rows * rows].reshape(-1, rows * R.shape[1])]
with h5py.File('a.h5', 'w') as file:
    data = file.create_dataset('data', (rows * ${CHUNKS}, R.shape[1]), R.dtype, chunks=(rows, R.shape[1]), shuffle=True)
    for at in range(${CHUNKS}): data.id.write_direct_chunk((at * rows, 0), shuffled[at % len(shuffled)])`,
});
const [file, archive] = [join(SCRATCH, 'large/a.h5'), join(SCRATCH, 'a.cfa')];
const { size } = statSync(file);
const middle = Math.floor(size / 2);

const commands: Record<string, Command> = {
  pack: packCommand([file], archive),
  verify: coldframe('verify', archive, '--threads', `${THREADS}`),
  'cat --range': coldframe('cat', archive, 'a.h5', '--range', `${middle}-${middle + 1000}`),
};
printTable(
  [
    `${(size / 1e9).toFixed(1)} GB in ${CHUNKS.toLocaleString('en')} chunks`,
    'Seconds',
    'Processor seconds',
    'Peak MB',
  ],
  Object.entries(commands).map(([name, command]) => {
    const { seconds, processorSeconds, megabytes } = resourcesOf(command);
    return [`\`${name}\``, seconds.toFixed(1), processorSeconds.toFixed(1), Math.round(megabytes)];
  }),
);
