/** The most rows that one reply holds. */
export const PAGE_ROWS = 100;

/** The most names that come with a reply. The window asks for the rest as they come into view. */
export const LISTED_NAMES = 200;

export interface Page<Row> {
  total: number;
  rows: Row[];
  /** What `names` and `saveNames` know a long list of names by. */
  list?: string;
}

/** The start of a long list, whose rest is dropped. For names, use the service's `listOf`. */
export function firstOf<Item>(items: Item[]): Page<Item> {
  return { total: items.length, rows: items.slice(0, LISTED_NAMES) };
}
