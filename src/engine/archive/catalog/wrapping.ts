import * as z from 'zod/mini';
import { asBuffer } from '../../base/bytes.js';
import { damage } from '../../base/errors.js';
import { LIMITS } from '../../frames/limits.js';
import { byteString, count } from '../../frames/schema.js';
import { MAX_RECIPE_BYTES } from '../../wrappers/recipe.js';
import { WRAPPERS, type WrapperName } from '../../wrappers/registry.js';
import { extentBytes, extentList, type Extent } from './extent.js';

/** The size and SHA-256 of some bytes. */
export interface Form {
  size: number;
  sha256: string;
}

/** Of a wrapped file that is kept by its content. */
export interface Wrapping {
  wrapper: string;
  /** `exact` comes back as the wrapped file, and `content` as what that held. */
  kept: 'exact' | 'content';
  wrappedBytes: number;
  wrappedSha256: string;
  contentBytes: number;
  contentSha256: string;
  /** Empty unless it is kept `exact`. */
  recipe: Extent[];
}

/** Of a file, or a wrapped file's content, whose inner streams have given way to what they hold. */
export interface Expansion {
  /** Of what the entry's extents hold. */
  sha256: string;
  /** Each rebuilds the content of the one before, and the first the file. */
  layers: { contentBytes: number; recipe: Extent[] }[];
}

type MaybeWrapped = Form & { wrapping?: Wrapping; expansion?: Expansion };

const MAX_LAYERS = 8;
/** The recipes of inner streams have this wrapper's form. */
export const OF_LAYERS: WrapperName = 'gzip';

export const expansionRow = z.tuple([
  byteString(32),
  z
    .array(z.tuple([count(LIMITS.fileBytes), extentList]))
    .check(z.minLength(1), z.maxLength(MAX_LAYERS)),
]);
type ExpansionRow = z.infer<typeof expansionRow>;

export function toExpansionRow({ sha256, layers }: Expansion): ExpansionRow {
  return [
    Buffer.from(sha256, 'hex'),
    layers.map(({ contentBytes, recipe }) => [contentBytes, recipe]),
  ];
}

export function fromExpansionRow([hash, layers]: ExpansionRow): Expansion {
  if (layers.some(([, recipe]) => extentBytes(recipe) > MAX_RECIPE_BYTES))
    throw damage('a recipe of streams is too long');
  return {
    sha256: asBuffer(hash).toString('hex'),
    layers: layers.map(([contentBytes, recipe]) => ({ contentBytes, recipe })),
  };
}

/** The size and SHA-256 of the form that the file is not restored in, and any recipe. */
const wrappingRow = z.tuple([count(LIMITS.fileBytes), byteString(32), extentList]);
type WrappingRow = z.infer<typeof wrappingRow>;

/** An entry has at most one of these sections. */
export const WRAPPING_SECTIONS = Object.fromEntries(
  WRAPPERS.map(({ name }) => [name, z.optional(wrappingRow)]),
) as Record<WrapperName, z.ZodMiniOptional<typeof wrappingRow>>;

export function toWrappingRow(wrapping: Wrapping): WrappingRow {
  return wrapping.kept === 'exact'
    ? [wrapping.contentBytes, Buffer.from(wrapping.contentSha256, 'hex'), wrapping.recipe]
    : [wrapping.wrappedBytes, Buffer.from(wrapping.wrappedSha256, 'hex'), []];
}

export function wrappingIn(
  sections: Partial<Record<WrapperName, WrappingRow>>,
  restored: Form,
): Wrapping | undefined {
  for (const { name: wrapper } of WRAPPERS) {
    const row = sections[wrapper as WrapperName];
    if (!row) continue;
    const [size, hash, recipe] = row;
    if (extentBytes(recipe) > MAX_RECIPE_BYTES) throw damage(`a ${wrapper} recipe is too long`);
    const other = { size, sha256: asBuffer(hash).toString('hex') };
    const kept = recipe.length > 0 ? 'exact' : 'content';
    const [wrapped, content] = kept === 'exact' ? [restored, other] : [other, restored];
    return {
      wrapper,
      kept,
      wrappedBytes: wrapped.size,
      wrappedSha256: wrapped.sha256,
      contentBytes: content.size,
      contentSha256: content.sha256,
      recipe,
    };
  }
  return undefined;
}

/** What a wrapped file holds, as if that were the file. */
export function innerContent<Content extends MaybeWrapped>(content: Content): Content {
  const { wrapping } = content;
  if (!wrapping) return content;
  const { contentBytes: size, contentSha256: sha256 } = wrapping;
  return { ...content, size, sha256, wrapping: undefined };
}

/** What an entry's extents hold. */
export function storedForm(content: MaybeWrapped): Form {
  const { size, sha256, expansion } = innerContent(content);
  return {
    size: expansion?.layers.at(-1)?.contentBytes ?? size,
    sha256: expansion?.sha256 ?? sha256,
  };
}

/** One step from what an entry's extents hold towards the file that is restored. */
export interface Rebuild {
  wrapper: string;
  recipe: Extent[];
  /** Of what it yields. The forms between two layers have no hash. */
  size: number;
  sha256?: string;
}

/** In the order in which they are run. */
export function rebuildsOf(content: MaybeWrapped): Rebuild[] {
  const { wrapping, expansion } = content;
  if (!expansion && wrapping?.kept !== 'exact') return [];
  const { size, sha256 } = innerContent(content);
  const inner = (expansion?.layers ?? []).map(({ recipe }, index, layers): Rebuild => ({
    wrapper: OF_LAYERS,
    recipe,
    size: layers[index - 1]?.contentBytes ?? size,
    sha256: index === 0 ? sha256 : undefined,
  }));
  const outer = wrapping?.kept === 'exact' && {
    ...wrapping,
    size: content.size,
    sha256: content.sha256,
  };
  return [...inner.reverse(), ...(outer ? [outer] : [])];
}

/** The file as it is restored. */
export function outerContent<Content extends MaybeWrapped>(
  inner: Content,
  wrapping: Wrapping,
): Content {
  if (wrapping.kept === 'content') return { ...inner, wrapping };
  return { ...inner, size: wrapping.wrappedBytes, sha256: wrapping.wrappedSha256, wrapping };
}

/** The file as it was on disk when it was packed. */
export function sourceForm({ size, sha256, wrapping }: MaybeWrapped): Form {
  return wrapping
    ? { size: wrapping.wrappedBytes, sha256: wrapping.wrappedSha256 }
    : { size, sha256 };
}

/** The files that this one holds or was made from: itself, or a wrapped file and its content. */
export function formsOf(content: MaybeWrapped): Form[] {
  return content.wrapping ? [sourceForm(content), innerContent(content)] : [content];
}

/** Files that have one of these in common hold the same data. */
export function hashesOf(content: MaybeWrapped): string[] {
  return [...formsOf(content), storedForm(content)].map(({ sha256 }) => sha256);
}

export function isContentOnly(content?: MaybeWrapped): boolean {
  return content?.wrapping?.kept === 'content';
}
