import * as z from 'zod/mini';

/** An index from a stranger must not lead outside its folder, nor to a device such as `con.cfa` on Windows. */
export const partName = z.string().check(z.regex(/^[0-9][0-9a-z-]{0,99}\.cfa$/));
