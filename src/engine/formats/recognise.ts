import { ColdframeError } from '../base/errors.js';
import type { Probe } from '../layout/byte-source.js';
import { BRAINVISION } from './brainvision.js';
import { recogniseCompressed } from './compressed.js';
import { recogniseDicom } from './dicom/dicom.js';
import { recogniseEdf } from './edf.js';
import { EEGLAB } from './eeglab/eeglab.js';
import type { Facts } from './facts.js';
import { recogniseFasta } from './fasta.js';
import { recogniseHeaderless } from './headerless/headerless.js';
import { DETACHED_METAIMAGE, recogniseMetaImage } from './metaimage.js';
import { explainMisnamed } from './misnamed.js';
import { ANALYZE, recogniseNifti } from './nifti.js';
import { DETACHED_NRRD, recogniseNrrd } from './nrrd.js';
import { readBuffer, Unreadable, type Match, type Reading, type Recogniser } from './reading.js';
import type { Recognition } from './recognition.js';
import { SidecarFinder } from './sidecar.js';
import { recogniseTiff } from './tiff/tiff.js';
import { WFDB } from './wfdb/wfdb.js';

export { parseLayout } from './headerless/stated-layout.js';

export interface RecogniseOptions {
  /** The layout of the file if it is headerless, as `--layout` takes it. */
  layout?: string;
}

export interface ViewedRecognition extends Recognition {
  facts?: Facts;
  /** Why samples that are modelled have no view. */
  unviewable?: string;
  /** The names of the files beside it that hold its header and its events. */
  sidecars: string[];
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
]);

/** The first that matches wins, so the surest signs come first. */
const RECOGNISERS: Recogniser[] = [
  recogniseEdf,
  recogniseDicom,
  recogniseNifti,
  recogniseNrrd,
  recogniseMetaImage,
  recogniseTiff,
  recogniseCompressed,
  recogniseFasta,
  (head, probe) => sidecarFinder.match(head, probe),
];

function findMatch(probe: Probe, options: RecogniseOptions): Match | undefined {
  const head = readBuffer(probe, 0, HEAD_BYTES);
  for (const recogniser of RECOGNISERS) {
    const match = recogniser(head, probe);
    if (match) return match;
  }
  return recogniseHeaderless(head, probe, options.layout) ?? explainMisnamed(probe);
}

function readOrExplain(match: Match): Reading {
  try {
    return match.read();
  } catch (error) {
    if (error instanceof ColdframeError) throw error;
    return { reason: error instanceof Unreadable ? error.message : MALFORMED };
  }
}

type ForViewing = Pick<Reading & Match, 'facts' | 'unviewable' | 'headerFile'>;

function examine(probe: Probe, options: RecogniseOptions): [Recognition, ForViewing] {
  const match = findMatch(probe, options);
  const { facts, unviewable, ...found } = match ? readOrExplain(match) : {};
  const { kind = 'other', format = '', headerFile } = match ?? {};
  return [
    { kind, format, summary: '', regions: [], ...found },
    { facts, unviewable, headerFile },
  ];
}

/** Says what a file is and where its samples lie. No content makes it throw; a failed read may. */
export function recognise(probe: Probe, options: RecogniseOptions = {}): Recognition {
  return examine(probe, options)[0];
}

/** As `recognise`, with the facts that a viewer needs, which may take more reading. */
export function recogniseForViewing(
  probe: Probe,
  options: RecogniseOptions = {},
): ViewedRecognition {
  const [recognition, viewing] = examine(probe, options);
  const facts = viewing.facts?.();
  const eventFile = facts?.kind === 'recording' ? facts.eventFile : undefined;
  const sidecars = [viewing.headerFile, eventFile].filter((name) => name !== undefined);
  return { ...recognition, facts, unviewable: viewing.unviewable, sidecars };
}
