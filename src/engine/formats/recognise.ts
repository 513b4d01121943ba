import { ColdframeError } from '../base/errors.js';
import type { Probe } from '../layout/byte-source.js';
import { BRAINVISION } from './brainvision.js';
import { recogniseCompressed } from './compressed.js';
import { recogniseTable } from './decimal-text.js';
import { recogniseDicom } from './dicom/dicom.js';
import { recogniseEdf } from './edf.js';
import { EEGLAB } from './eeglab/eeglab.js';
import { recogniseFasta } from './fasta.js';
import { recogniseHeaderless } from './headerless/headerless.js';
import { withUnlistedSamples } from './headerless/unlisted-samples.js';
import { explainInstrumentFile } from './instruments/explain.js';
import { BY_NEIGHBOURS, BY_SIGNATURE } from './instruments/recognisers.js';
import { SPIKEGLX } from './instruments/spikeglx.js';
import { DETACHED_METAIMAGE, recogniseMetaImage } from './metaimage.js';
import { recogniseHdf5 } from './hdf5/recognise.js';
import { recogniseMatlab } from './matlab/matlab.js';
import { recogniseMgh } from './mgh.js';
import { recogniseNpy } from './npy.js';
import { recogniseTar } from './tar.js';
import { recogniseZarr } from './zarr/zarr.js';
import { recogniseZip } from './zip.js';
import { explainMisnamed } from './misnamed.js';
import { ANALYZE, recogniseNifti } from './nifti.js';
import { DETACHED_NRRD, recogniseNrrd } from './nrrd.js';
import { readBuffer, Unreadable, type Match, type Reading, type Recogniser } from './reading.js';
import { recogniseReads } from './reads/reads.js';
import type { Recognition } from './recognition.js';
import { SidecarFinder } from './sidecar.js';
import { recogniseTiff } from './tiff/tiff.js';
import { WFDB } from './wfdb/wfdb.js';

export interface RecogniseOptions {
  /** The layout of the file if it is headerless, as `--layout` takes it. */
  layout?: string;
  /** A viewer shows only the samples that a header describes, so no others are looked for. */
  isForViewer?: boolean;
}

/** A recognition, with what cannot pass between threads. */
export interface Examined extends Pick<
  Reading & Match,
  'facts' | 'unviewable' | 'arrays' | 'members' | 'headerFile'
> {
  recognition: Recognition;
}

/** All that is read of most files. */
const HEAD_BYTES = 8192;

export const MALFORMED = 'Its header is malformed.';

const sidecarFinder = new SidecarFinder([
  BRAINVISION,
  EEGLAB,
  WFDB,
  ANALYZE,
  DETACHED_NRRD,
  DETACHED_METAIMAGE,
  SPIKEGLX,
]);

/** The first that matches wins, so the surest signs come first. */
const RECOGNISERS: Recogniser[] = [
  recogniseZarr,
  recogniseTar,
  recogniseEdf,
  recogniseDicom,
  recogniseNifti,
  recogniseNrrd,
  recogniseMetaImage,
  recogniseTiff,
  recogniseHdf5,
  recogniseMatlab,
  recogniseNpy,
  recogniseZip,
  recogniseCompressed,
  recogniseMgh,
  ...BY_SIGNATURE,
  recogniseReads,
  recogniseFasta,
  (head, probe) => sidecarFinder.match(head, probe),
  ...BY_NEIGHBOURS,
];

function findMatch(probe: Probe, options: RecogniseOptions): Match | undefined {
  const head = readBuffer(probe, 0, HEAD_BYTES);
  for (const recogniser of RECOGNISERS) {
    const match = recogniser(head, probe);
    if (match) return match;
  }
  return (
    recogniseHeaderless(head, probe, options.layout) ??
    recogniseTable(head, probe) ??
    explainMisnamed(probe) ??
    explainInstrumentFile(head, probe)
  );
}

/** The reading, or the reason why there is none. Only an archive's own faults are thrown. */
export function readOrExplain<Found extends object>(
  read: () => Found,
): Partial<Found> & { reason?: string } {
  try {
    return read();
  } catch (error) {
    if (error instanceof ColdframeError) throw error;
    return { reason: error instanceof Unreadable ? error.message : MALFORMED } as Partial<Found> & {
      reason: string;
    };
  }
}

export function examine(
  probe: Probe,
  options: RecogniseOptions = {},
  match = findMatch(probe, options),
): Examined {
  const { facts, unviewable, arrays, members, ...found } = readOrExplain(
    (): Reading => match?.read() ?? {},
  );
  const { kind = 'other', format = '', headerFile } = match ?? {};
  const stated: Recognition = { kind, format, summary: '', regions: [], ...found };
  if (members) stated.hasMembers = true;
  const mayHoldSamples = format !== '' && (kind !== 'other' || (stated.reason ?? arrays));
  const recognition =
    mayHoldSamples && !options.isForViewer ? withUnlistedSamples(probe, stated) : stated;
  return { recognition, facts, unviewable, arrays, members, headerFile };
}

/** Says what a file is and where its samples lie. No content makes it throw; a failed read may. */
export function recognise(probe: Probe, options: RecogniseOptions = {}): Recognition {
  return examine(probe, options).recognition;
}
