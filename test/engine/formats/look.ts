import { recogniseForViewing } from '../../../src/engine/formats/recognise.js';
import { folderOf, type Files } from '../../support/format-files.js';

/** Recognises the first of some files, with the others beside it. */
export function look(files: Files, layout?: string) {
  return recogniseForViewing(folderOf(files)(Object.keys(files)[0]), { layout });
}
