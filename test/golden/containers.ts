// The containers and deflate streams that the golden archives hold. Making them takes real writers.
import { gzipSync } from 'node:zlib';
import { gzipFilter } from '../../src/engine/wrappers/deflate/filters.js';
import { lz4Filter } from '../../src/engine/wrappers/lz4/filters.js';
import { tool } from '../support/compressors.js';
import { CONTAINERS, containerFiles, samplesOf } from '../support/containers.js';
import { bytesOf, joined } from '../support/format-files.js';
import { scan } from '../support/gzip-files.js';
import { prose, type Samples } from './samples.js';

const SIZES = { side: 72, slices: 4, samples: 2100, channels: 10 };
const ROOM = 2 ** 20;

export function containers(): Samples {
  const files = containerFiles(
    {
      ...CONTAINERS.volume,
      ...CONTAINERS.recording,
      'TIFF, floats with a predictor':
        "tifffile.imwrite('plain', V.astype('f4'), photometric='minisblack'); sh('tiffcp -c zip:3 plain a.tif && rm plain')",
      ...Object.fromEntries(
        [3, 4].map((finder) => [
          `LZ4 finder ${finder}`,
          "zarr.array(V, chunks=V.shape, compressor=numcodecs.LZ4(), store='a.zarr')",
        ]),
      ),
    },
    SIZES,
  );
  // Debian's writers do not have these match finders, so the engine's own models write them.
  const volume = bytesOf(samplesOf(SIZES).volume);
  for (const finder of [3, 4]) {
    const chunk = lz4Filter.rebuild(volume, [], Buffer.of(finder, 0), ROOM);
    files[`LZ4 finder ${finder}/a.zarr/0.0.0`] = Buffer.from(chunk);
  }
  return { files };
}

export function deflaters(): Samples {
  const content = joined(scan(16), prose(1500));
  const header = gzipSync('').subarray(0, 10);
  const zlibNg = (level: number) => {
    const script = [18, level, level === 9 ? 15 : 16, 15, 0, 0, 0, 0, 0, 0, 10, 0, 0];
    return gzipFilter.rebuild(content, [], Buffer.of(header.length, ...header, 0, ...script), ROOM);
  };
  const writers: [string, number[], (level: number) => Uint8Array][] = [
    [
      'libdeflate',
      [1, 2, 5, 8, 12],
      (level) => tool('libdeflate-gzip', '-c', `-${level}`)(content),
    ],
    ['isal', [0, 1, 3], (level) => tool('igzip', '-cn', `-${level}`)(content)],
    ['pigz', [6], (level) => tool('pigz', '-nb32', `-${level}`)(content)],
    ['node', [1, 6], (level) => gzipSync(content, { level })],
    ['zlib-ng', [1, 2, 4, 7, 9], zlibNg],
  ];
  const files = writers.flatMap(([name, levels, write]) =>
    levels.map((level) => [`${name}-${level}.nii.gz`, write(level)]),
  );
  return { files: Object.fromEntries(files) };
}
