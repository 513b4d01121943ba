import type { EngineReplies } from '../contract/replies.js';
import type { EngineRequests } from '../contract/requests.js';
import { exportFiles } from '../engine/index.js';
import type { Archives } from './archives.js';
import type { Call } from './call.js';
import { pathListOf } from './name-lists.js';
import { pathsToRestore } from './restoration.js';
import { requireNoSavedWork } from './unfinished.js';
import { omissionsOf } from './window-words.js';

export async function saveExport(
  archives: Archives,
  { archive, commit, digest, output, selection, ...choices }: EngineRequests['export'],
  call: Call,
): Promise<EngineReplies['export']> {
  const open = await archives.reread({ archive, commit, digest });
  const paths = selection && pathsToRestore(await open.table(), selection);
  requireNoSavedWork(output, call);
  if (choices.format !== 'cfa') call.skip?.('verifying');
  // The save dialog has asked before it gave the name of a file that exists.
  const options = { ...choices, commit, shownDigest: digest, paths, force: true, ...call };
  const exported = await exportFiles(archive, output, options);
  return {
    files: exported.files,
    outputBytes: exported.outputBytes,
    dangling: pathListOf(exported.dangling),
    neverPacked: omissionsOf(exported.omitted.filter(({ missing }) => missing)),
    warnings: exported.warnings,
  };
}
