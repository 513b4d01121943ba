import { asBuffer } from '../base/bytes.js';
import { damage } from '../base/errors.js';
import { countLeading } from '../base/ranges.js';
import { joinedSource, rangeOf, sourceOf, type ByteSource } from '../layout/byte-source.js';
import { plainInstructions, rebuildSegment, segmentRecipes } from './recipe.js';
import type { SegmentRecipe, Wrapper } from './wrapper.js';

export interface PlacedSegment extends SegmentRecipe {
  fileOffset: number;
  contentOffset: number;
}

/** Throws unless the recipe leads from content of this size to a file of that one. */
export function placeSegments(
  wrapper: Wrapper,
  recipe: ByteSource,
  contentBytes: number,
  size: number,
): PlacedSegment[] {
  let [fileOffset, contentOffset] = [0, 0];
  const segments = Array.from(
    segmentRecipes(wrapper, sourceOf(recipe.read(0, recipe.size))),
    (one) => {
      if (one.historyBytes > contentOffset)
        throw damage(`a ${wrapper.name} recipe looks before its start`);
      const placed = { ...one, fileOffset, contentOffset };
      fileOffset += one.rebuiltBytes;
      contentOffset += one.contentBytes;
      return placed;
    },
  );
  if (fileOffset !== size || contentOffset !== contentBytes)
    throw damage(`a ${wrapper.name} recipe does not fit its file`);
  return segments;
}

export function isPlain({ instructions, contentBytes, rebuiltBytes }: SegmentRecipe): boolean {
  return (
    contentBytes === rebuiltBytes && asBuffer(instructions).equals(plainInstructions(contentBytes))
  );
}

function openSource(
  wrapper: Wrapper,
  segments: PlacedSegment[],
  content: ByteSource,
): Required<ByteSource> {
  let last: { index: number; source: ByteSource } | undefined;
  const open = (index: number): ByteSource => {
    const segment = segments[index] as PlacedSegment;
    const { contentOffset, historyBytes, contentBytes } = segment;
    if (isPlain(segment)) return rangeOf(content, contentOffset, contentBytes);
    if (last?.index !== index) {
      const window = content.read(contentOffset - historyBytes, historyBytes + contentBytes);
      last = { index, source: sourceOf(rebuildSegment(wrapper, segment, window)) };
    }
    return last.source;
  };
  const startedBy = (offset: number): number =>
    countLeading(segments, (one) => one.fileOffset <= offset);
  return {
    ...joinedSource(
      segments.map(({ rebuiltBytes }) => rebuiltBytes),
      open,
    ),
    contentAt(offset, length) {
      const [first, final] = [
        segments[startedBy(offset) - 1],
        segments[startedBy(offset + length - 1) - 1],
      ];
      if (!first || !final) return undefined;
      if (isPlain(first))
        return content.contentAt?.(first.contentOffset + offset - first.fileOffset, length);
      if (first.fileOffset !== offset || final.fileOffset + final.rebuiltBytes !== offset + length)
        return undefined;
      return rangeOf(
        content,
        first.contentOffset,
        final.contentOffset + final.contentBytes - first.contentOffset,
      );
    },
  };
}

/** A file of this size, made from its content. Only the segments that a read touches are rebuilt. */
export function rebuiltSource(
  wrapper: Wrapper,
  recipe: ByteSource,
  content: ByteSource,
  size: number,
): ByteSource {
  let source: Required<ByteSource> | undefined;
  const opened = (): Required<ByteSource> =>
    (source ??= openSource(wrapper, placeSegments(wrapper, recipe, content.size, size), content));
  return {
    size,
    read: (offset, length) => opened().read(offset, length),
    contentAt: (offset, length) => opened().contentAt(offset, length),
  };
}
