/** The most rows that one reply holds. */
export const PAGE_ROWS = 100;

/** The most names that a notice lists. */
export const LISTED_NAMES = 200;

export interface Page<Row> {
  total: number;
  rows: Row[];
}

/** The start of a list that may be very long. */
export function firstOf<Item>(items: Item[]): Page<Item> {
  return { total: items.length, rows: items.slice(0, LISTED_NAMES) };
}
