// The same samples bare and in each container: the archives' sizes, and the processor time both ways.
import { execFileSync } from 'node:child_process';
import { mkdirSync, rmSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { survey } from '../src/engine/index.js';
import {
  SCRATCH,
  THREADS,
  coldframe,
  packCommand,
  printTable,
  resourcesSideBySide,
} from './support/measure.js';
import { runWriters } from './support/writers.js';

const ROUNDS = 3;
const BARE = 'bare';
const copied = (files: string): string => `each(${files}, 'cp "$1" "$2"')`;
const converted = (files: string, tool: string): string => `each(${files}, '${tool} "$1" "$2"')`;

const FAMILIES: Record<string, Record<string, string>> = {
  'CT series': {
    [BARE]: copied('DICOM'),
    'lossless JPEG': converted('DICOM', 'dcmcjpeg +e1'),
    'JPEG-LS': converted('DICOM', 'dcmcjpls'),
    RLE: converted('DICOM', 'dcmcrle'),
    'deflated DICOM': converted('DICOM', 'dcmconv +td'),
    zip: `sh('zip -qj a.zip "$@"', *DICOM)`,
    tar: `sh('tar -cf a.tar -C "$1" .', DICOM[0].parent)`,
    'tar.gz': `sh('tar -czf a.tar.gz -C "$1" .', DICOM[0].parent)`,
  },
  Microscopy: {
    [BARE]: copied('TIFF'),
    'TIFF, LZW': converted('TIFF', 'tiffcp -c lzw:2'),
    'TIFF, deflate': converted('TIFF', 'tiffcp -c zip:2'),
    'TIFF, PackBits': converted('TIFF', 'tiffcp -c packbits'),
    'tiled OME-TIFF':
      "tifffile.imwrite('a.ome.tif', tifffile.imread(TIFF), tile=(256, 256), compression='zlib')",
  },
  'CT volume': {
    [BARE]: "Path('a.nrrd').write_bytes(RAW)",
    'NRRD, gzip': "Path('a.nrrd').write_bytes(nrrd('gzip') + gzip.compress(V.tobytes(), 6))",
    libdeflate: "piped('libdeflate-gzip -c')",
    'ISA-L': "piped('igzip -c')",
    'HDF5, gzip': "h5(V, chunks=True, compression='gzip')",
    'Zarr, Blosc':
      "zarr.array(V, chunks=(16, 128, 128), compressor=numcodecs.Blosc('lz4', 5, 2), store='a')",
  },
  EEG: {
    [BARE]: "np.save('a', R)",
    'HDF5, gzip': "h5(R, chunks=(4096, 8), compression='gzip')",
    'HDF5, shuffle and gzip': "h5(R, chunks=True, compression='gzip', shuffle=True)",
    'MATLAB 7': "scipy.io.savemat('a.mat', {'data': R.T}, do_compression=True)",
    npz: "np.savez_compressed('a', data=R)",
    'Zarr, Blosc': "zarr.array(R, store='a')",
  },
  Genomes: {
    [BARE]: copied('FASTA'),
    bgzip: `each(FASTA, 'bgzip <"$1" >"$2.gz"')`,
  },
};

async function rowsOf(family: string, writers: Record<string, string>): Promise<string[][]> {
  const folder = join(SCRATCH, family);
  mkdirSync(folder);
  const writerSeconds = runWriters(folder, writers);
  const jobs = Object.keys(writers).map((name) => {
    const source = join(folder, name);
    return { name, source, archive: `${source}.cfa`, target: `${source}.out` };
  });
  const packs = resourcesSideBySide(
    ROUNDS,
    jobs.map(({ source, archive }) => ({
      command: packCommand([source], archive, '--parity', '0'),
      output: archive,
    })),
  );
  const restores = resourcesSideBySide(
    ROUNDS,
    jobs.map(({ archive, target }) => ({
      command: coldframe(
        'extract',
        '--skip-flush',
        archive,
        '-o',
        target,
        '--threads',
        `${THREADS}`,
      ),
      output: target,
    })),
  );
  const rows: string[][] = [];
  for (const [index, { name, source, archive, target }] of jobs.entries()) {
    execFileSync('diff', ['-rq', source, join(target, name)]);
    if (name === BARE) continue;
    const { size } = statSync(archive);
    const shares = [packs, restores].map((runs) => {
      const [own = NaN, bare = NaN] = [index, 0].map((at) => runs[at]?.processorSeconds);
      return (own / (bare + (writerSeconds.get(name) ?? NaN))).toFixed(2);
    });
    rows.push([
      `${family}: ${name}`,
      `${(100 * (1 - size / (await survey([source])).originalBytes)).toFixed(0)}%`,
      (size / statSync(join(folder, `${BARE}.cfa`)).size).toFixed(3),
      ...shares,
    ]);
  }
  rmSync(folder, { recursive: true });
  return rows;
}

const rows: string[][] = [];
for (const [family, writers] of Object.entries(FAMILIES))
  if (family.includes(process.argv[3] ?? '')) rows.push(...(await rowsOf(family, writers)));
printTable(['Samples and container', 'Saved', '× bare archive', 'Pack time', 'Restore time'], rows);
