// From the streams that were opened in a file to what reads its content, and to the recipes that undo that.
import { OF_LAYERS } from '../../archive/catalog/wrapping.js';
import { sum } from '../../base/collections.js';
import type { Cost } from '../../codecs/file-tally.js';
import { sourceOf } from '../../layout/byte-source.js';
import type { Expansion } from '../../wrappers/expanded-source.js';
import { placeSegments } from '../../wrappers/rebuilt-source.js';
import { plainRecipe } from '../../wrappers/recipe.js';
import { wrapperNamed } from '../../wrappers/registry.js';
import type { OpenStream } from './contents.js';
import type { StreamHashes } from './hash-task.js';

/** What rebuilds one form of a file from the next, in which the streams of one depth are expanded. */
export interface Layer extends Pick<Cost, 'encodeMs' | 'recoveryMs'> {
  recipe: Uint8Array;
  contentBytes: number;
}

export function expansionsOf(streams: OpenStream[]): Expansion[] {
  let growth = 0;
  return streams.map(({ stream: { wrapper, offset, length }, scan, contents }) => {
    const expandedOffset = offset + growth;
    growth += contents.bytes - length;
    return {
      ...{ wrapper: wrapper.name, offset, length, contentBytes: scan.contentBytes },
      ...{ inner: expansionsOf(contents.streams), expandedOffset, expandedBytes: contents.bytes },
    };
  });
}

export function hashesOf(streams: OpenStream[]): StreamHashes[] {
  return streams.map(({ stream: { wrapper, offset, length }, scan, contents }) => ({
    ...{ wrapper: wrapper.name, offset, length, ...scan },
    inner: hashesOf(contents.streams),
  }));
}

/** The outermost comes first. */
export function layersOf(streams: OpenStream[], fileBytes: number): Layer[] {
  const layers: Layer[] = [];
  let [level, bytes] = [streams.map((open) => ({ open, offset: open.stream.offset })), fileBytes];
  while (level.length > 0) {
    const wrapper = wrapperNamed(OF_LAYERS);
    const parts: Uint8Array[] = [];
    let [end, growth] = [0, 0];
    const spans = level.flatMap(({ open }) => open.spans ?? []);
    level = level.flatMap(({ open: { stream, scan, spans: own = [], contents }, offset }) => {
      parts.push(plainRecipe(offset - end), ...own.map(({ recipe }) => recipe));
      const start = offset + growth;
      end = offset + stream.length;
      growth += scan.contentBytes - stream.length;
      return contents.streams.map((open) => ({ open, offset: start + open.stream.offset }));
    });
    const recipe = Buffer.concat([...parts, plainRecipe(bytes - end)]);
    if (spans.length > 0) placeSegments(wrapper, sourceOf(recipe), bytes + growth, bytes);
    layers.push({
      recipe,
      contentBytes: (bytes += growth),
      encodeMs: sum(spans, ({ encodeMs }) => encodeMs),
      recoveryMs: sum(spans, ({ recoveryMs }) => recoveryMs),
    });
  }
  return layers;
}
