// What is packed in the place of one wrapped file or container.
import type { Extent } from '../../archive/catalog/extent.js';
import { ColdframeError, causeOf } from '../../base/errors.js';
import { examine } from '../../formats/recognise.js';
import { MAX_RECIPE_BYTES } from '../../wrappers/recipe.js';
import { wrapperOfFormat } from '../../wrappers/registry.js';
import type { Job } from '../job.js';
import type { PlannedFile } from '../plan/planned-file.js';
import type { Planner } from '../plan/planner.js';
import type { DiskInput } from '../scan/input.js';
import { ExpandedInput } from './content-input.js';
import type { Contents, OpenStream } from './contents.js';
import { Explorer } from './explorer.js';
import { hashFormsTask } from './hash-task.js';
import { expansionsOf, hashesOf, layersOf } from './layers.js';
import { CHANGED, TOO_MANY_CORRECTIONS, partlyStored, type Refusal } from './refusal.js';
import { UnwrappedFile } from './unwrapped-file.js';

export interface Unwrapping {
  /** Series are numbered as they are planned, so this is called in the order of the files. */
  plan(): PlannedFile;
  /** Each with the list that is to get its extents. */
  recipes: { unwrapped: UnwrappedFile; bytes: Uint8Array; extents: Extent[] }[];
}

export interface UnwrapOrder {
  plan: PlannedFile & { input: DiskInput };
  /** Whether a file that is one stream is to be rebuilt, and not kept by its content alone. */
  exactly: boolean;
  /** See `Explorer`. */
  width: number;
}

/** `outer` is the file itself, if that is a stream. */
async function unwrappingOf(
  file: DiskInput,
  contents: Contents,
  outer: OpenStream | undefined,
  planner: Planner,
  job: Job,
): Promise<Unwrapping | Refusal> {
  const { recognition, refusal, streams: inner } = contents;
  const streams = outer ? [outer] : inner;
  if (streams.length === 0)
    return { plan: () => partlyStored(planner.planAs(file, recognition), refusal), recipes: [] };

  const { location, size } = file;
  const hashes =
    outer && inner.length === 0
      ? { fileSha256: outer.scan.wrappedSha256, expandedSha256: outer.scan.contentSha256 }
      : await job.pool.run(hashFormsTask, { location, size, streams: hashesOf(streams) });
  if ('refusal' in hashes) return hashes;
  const unwrapped = new UnwrappedFile(file, hashes.expandedSha256);
  const layers = layersOf(streams, size).map((layer) => ({ ...layer, extents: [] as Extent[] }));
  if (layers.some(({ recipe }) => recipe.length > MAX_RECIPE_BYTES)) return TOO_MANY_CORRECTIONS;
  for (const layer of layers) unwrapped.charge(layer);

  let form = { size, sha256: hashes.fileSha256 };
  if (outer) {
    const { wrappedSha256, contentBytes, contentSha256 } = outer.scan;
    unwrapped.wrapping = {
      wrapper: outer.stream.wrapper.name,
      kept: outer.spans ? 'exact' : 'content',
      ...{ wrappedBytes: size, wrappedSha256, contentBytes, contentSha256 },
      recipe: layers[0]?.extents ?? [],
    };
    form = { size: contentBytes, sha256: contentSha256 };
  }
  if (inner.length > 0) {
    const own = layers.slice(outer ? 1 : 0);
    unwrapped.expansion = {
      form,
      layers: own.map(({ contentBytes, extents }) => ({ contentBytes, recipe: extents })),
    };
  }
  const input = new ExpandedInput(file, expansionsOf(streams), contents.bytes);
  return {
    plan: () => ({ ...partlyStored(planner.planAs(input, recognition, size), refusal), unwrapped }),
    recipes: layers
      .filter(({ recipe }) => recipe.length > 0)
      .map(({ recipe: bytes, extents }) => ({ unwrapped, bytes, extents })),
  };
}

/** A file that is refused is packed as it is. A read error then shows again. */
export async function unwrapFile(
  { plan: { input: file, format }, exactly, width }: UnwrapOrder,
  planner: Planner,
  job: Job,
): Promise<Unwrapping | Refusal> {
  try {
    const explorer = new Explorer(file, planner, job, width);
    const probe = file.probe();
    const opened = { probe, examined: examine(probe, { layout: planner.layoutOf(file) }) };
    if (opened.examined.recognition.format !== format) return CHANGED;
    if (!wrapperOfFormat(format))
      return await unwrappingOf(file, await explorer.exploreFile(opened), undefined, planner, job);
    const outer = await explorer.openFile(opened, exactly);
    return 'refusal' in outer
      ? outer
      : await unwrappingOf(file, outer.contents, outer, planner, job);
  } catch (error) {
    if (error instanceof ColdframeError) throw error;
    return { refusal: causeOf(error) };
  }
}
