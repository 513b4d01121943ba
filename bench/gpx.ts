// GPX's kernels on one core: each instruction set, each representation, and both bank forms.
import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { CORPUS } from './support/measure.js';
import { runNativeBench } from './support/native.js';

const folder = join(CORPUS, 'ct');
runNativeBench(
  'gpx_bench',
  readdirSync(folder).map((name) => join(folder, name)),
);
