import * as z from 'zod/mini';
import { asBuffer } from '../../base/bytes.js';
import { damage } from '../../base/errors.js';
import { LIMITS } from '../../frames/limits.js';
import { byteString, count } from '../../frames/schema.js';
import type { GzipForms } from '../../reports.js';
import { MAX_RECIPE_BYTES } from '../../wrappers/gzip/recipe.js';
import type { Content } from './entry.js';
import { extentBytes, extentList, type Extent } from './extent.js';

/** Of a gzip file that is kept by its content. Its entry's extents hold the content. */
export interface KeptGzip extends GzipForms {
  /** Empty unless it is kept `exact`. */
  recipe: Extent[];
}

/** The size and SHA-256 of the form that the file is not restored in, and any recipe. */
export const gzipRow = z.tuple([count(LIMITS.fileBytes), byteString(32), extentList]);
type GzipRow = z.infer<typeof gzipRow>;

export function toGzipRow(gzip: KeptGzip): GzipRow {
  return gzip.kept === 'exact'
    ? [gzip.contentBytes, Buffer.from(gzip.contentSha256, 'hex'), gzip.recipe]
    : [gzip.gzipBytes, Buffer.from(gzip.gzipSha256, 'hex'), []];
}

export function fromGzipRow(
  [size, hash, recipe]: GzipRow,
  restored: Pick<Content, 'size' | 'sha256'>,
): KeptGzip {
  if (extentBytes(recipe) > MAX_RECIPE_BYTES) throw damage('a gzip recipe is too long');
  const other = { size, sha256: asBuffer(hash).toString('hex') };
  const kept = recipe.length > 0 ? 'exact' : 'content';
  const [gzip, content] = kept === 'exact' ? [restored, other] : [other, restored];
  return {
    kept,
    gzipBytes: gzip.size,
    gzipSha256: gzip.sha256,
    contentBytes: content.size,
    contentSha256: content.sha256,
    recipe,
  };
}

/** What an entry's extents hold, as if that were the file. */
export function innerContent(content: Content): Content {
  const { gzip } = content;
  if (!gzip) return content;
  return { ...content, size: gzip.contentBytes, sha256: gzip.contentSha256, gzip: undefined };
}

/** The file as it is restored. */
export function outerContent(inner: Content, gzip: KeptGzip): Content {
  if (gzip.kept === 'content') return { ...inner, gzip };
  return { ...inner, size: gzip.gzipBytes, sha256: gzip.gzipSha256, gzip };
}

/** The files that this one holds or was made from: itself, or a gzip file and its content. */
export function formsOf(content: Content): Pick<Content, 'size' | 'sha256'>[] {
  const { gzip } = content;
  if (!gzip) return [content];
  return [{ size: gzip.gzipBytes, sha256: gzip.gzipSha256 }, innerContent(content)];
}

export function withoutRecipe(gzip: KeptGzip): GzipForms {
  const { kept, gzipBytes, gzipSha256, contentBytes, contentSha256 } = gzip;
  return { kept, gzipBytes, gzipSha256, contentBytes, contentSha256 };
}
