/** Gives the bytes that a filter stored for some content, or throws. They are at most `mostBytes`. */
export type Rebuild = (
  content: Buffer,
  settings: number[],
  recipe: Buffer,
  mostBytes: number,
) => Buffer;
