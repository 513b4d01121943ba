import type { Recogniser } from '../reading.js';
import { recogniseBlackrock } from './blackrock/nsx.js';
import { recogniseFif } from './fif/fif.js';
import { recogniseIntanDat } from './intan/dat-files.js';
import { recogniseIntan } from './intan/intan.js';
import { recogniseMrc } from './mrc.js';
import { recogniseNeuralynx } from './neuralynx.js';
import { recogniseNeuroscan } from './neuroscan.js';
import { recogniseOpenEphysBinary } from './open-ephys/binary.js';
import { recogniseOpenEphysContinuous } from './open-ephys/continuous.js';

export const BY_SIGNATURE: Recogniser[] = [
  recogniseFif,
  recogniseIntan,
  recogniseBlackrock,
  recogniseOpenEphysContinuous,
  recogniseNeuralynx,
  recogniseNeuroscan,
  recogniseMrc,
];

/** Bare samples, which a header with a fixed name describes. */
export const BY_NEIGHBOURS: Recogniser[] = [recogniseIntanDat, recogniseOpenEphysBinary];
