// The volume codec on one core beside CharLS, on the first block of each folder of images.
import { readdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { sampleTypeCode } from '../src/engine/layout/sample-type.js';
import { recognise } from '../src/engine/formats/recognise.js';
import { diskProbe } from '../src/engine/store/disk.js';
import { BLOCK_BYTES, unitBytes } from '../src/engine/layout/shape.js';
import { CORPUS, SCRATCH } from './support/measure.js';
import { runNativeBench } from './support/native.js';

/** Saves a folder's first block, and returns the program's arguments for it. */
function argumentsFor(folder: string): string[] {
  const regions = readdirSync(join(CORPUS, 'ct', folder))
    .flatMap((name) => {
      const probe = diskProbe(join(CORPUS, 'ct', folder, name));
      const { regions, series } = recognise(probe);
      return regions.map((region) => ({ ...region, probe, position: series?.position ?? 0 }));
    })
    .sort((a, b) => a.position - b.position);
  const shape = regions[0]?.shape;
  if (shape?.kind !== 'volume' || shape.components > 1) return [];
  const slices = Buffer.concat(
    regions.map(({ probe, offset, length }) => probe.read(offset, length)),
  );
  const path = join(SCRATCH, folder);
  writeFileSync(path, slices.subarray(0, BLOCK_BYTES - (BLOCK_BYTES % unitBytes(shape))));
  return [path, sampleTypeCode(shape.sample), shape.columns, shape.rows].map(String);
}

runNativeBench('volume_bench', readdirSync(join(CORPUS, 'ct')).flatMap(argumentsFor));
