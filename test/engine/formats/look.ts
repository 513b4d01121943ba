import { examine, recognise } from '../../../src/engine/formats/recognise.js';
import { showPart } from '../../../src/engine/inspect/parts.js';
import type { Probe } from '../../../src/engine/layout/byte-source.js';
import { folderOf, type Files } from '../../support/format-files.js';

/** A file as a viewer sees it. */
export function recogniseForViewing(probe: Probe, options: { layout?: string } = {}) {
  const examined = examine(probe, { ...options, isForViewer: true });
  const shown = showPart({ probe, examined }, options);
  const eventFile = shown.facts?.kind === 'recording' ? shown.facts.eventFile : undefined;
  return { ...shown, sidecars: [examined.headerFile, eventFile].filter(Boolean) };
}

/** Recognises the first of some files, with the others beside it. */
export function look(files: Files, layout?: string) {
  const probe = folderOf(files)(Object.keys(files)[0]);
  return {
    ...recogniseForViewing(probe, { layout }),
    ...recognise(probe, { layout }),
    samples: undefined,
  };
}
