/** Starts up to `width` items ahead, and yields their results in the order of the items. */
export async function* inOrder<Item, Result>(
  items: Iterable<Item>,
  width: number,
  start: (item: Item) => Promise<Result>,
): AsyncGenerator<Result, void> {
  const underWay: Promise<Result>[] = [];
  for (const item of items) {
    const result = start(item);
    // A failure is met when its turn comes, or not at all if the caller has stopped by then.
    result.catch(() => undefined);
    underWay.push(result);
    if (underWay.length >= width) yield* underWay.splice(0, 1);
  }
  yield* underWay;
}
