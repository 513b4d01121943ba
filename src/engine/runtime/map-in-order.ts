import { pMapIterable } from 'p-map';

/**
 * Works on up to `width` items at once, and yields the results in the items' order. If the caller
 * stops early, it waits for the work under way, which may be using files that the caller will close.
 */
export async function* mapInOrder<Item, Result>(
  items: Iterable<Item> | AsyncIterable<Item>,
  width: number,
  work: (item: Item) => Promise<Result>,
): AsyncGenerator<Result, void> {
  const running = new Set<Promise<Result>>();
  const source = (async function* () {
    yield* items;
  })();
  const track = (item: Item): Promise<Result> => {
    const result = work(item);
    running.add(result);
    return result.finally(() => running.delete(result));
  };
  try {
    yield* pMapIterable(source, track, { concurrency: width }) as AsyncIterable<Result>;
  } finally {
    await Promise.allSettled([source.return(), ...running]);
  }
}
