import { pMapIterable } from 'p-map';

/**
 * Works on up to `width` items at once, and yields the results in the items' order. A width that is
 * a function may change on the way. If the caller stops early, it waits for the work under way,
 * which may be using files that the caller will close.
 */
export async function* mapInOrder<Item, Result>(
  items: Iterable<Item> | AsyncIterable<Item>,
  width: number | (() => number),
  work: (item: Item) => Promise<Result>,
): AsyncGenerator<Result, void> {
  const running = new Set<Promise<Result>>();
  const widthNow = typeof width === 'number' ? (): number => width : width;
  let [underWay, isStopped] = [0, false];
  let wake = (): void => undefined;
  const source = (async function* () {
    for await (const item of items) {
      underWay++;
      yield item;
      while (underWay >= widthNow() && !isStopped) await new Promise<void>((go) => (wake = go));
      if (isStopped) return;
    }
  })();
  const track = (item: Item): Promise<Result> => {
    const result = work(item);
    running.add(result);
    return result.finally(() => running.delete(result));
  };
  try {
    for await (const result of pMapIterable(source, track) as AsyncIterable<Result>) {
      underWay--;
      wake();
      yield result;
    }
  } finally {
    isStopped = true;
    wake();
    await Promise.allSettled([source.return(), ...running]);
  }
}
