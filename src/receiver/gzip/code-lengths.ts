// The code lengths of docs/format/deflate-trees.md.
import { times } from '../readers.js';
import { item } from '../refusal.js';

export type LengthsBuilder = (counts: number[], maxBits: number) => number[];

interface Node {
  weight: number;
  height: number;
  symbol?: number;
  parent?: Node;
}

const leaf = (weight: number, symbol: number): Node => ({ weight, symbol, height: 0 });
const isLeaf = ({ symbol }: Node): boolean => symbol !== undefined;
const depthOf = ({ parent }: Node): number => (parent ? depthOf(parent) + 1 : 0);

function parentOf(a: Node, b: Node): Node {
  const height = Math.max(a.height, b.height) + 1;
  return (a.parent = b.parent = { weight: a.weight + b.weight, height });
}

function sink(heap: Node[], at: number): void {
  const precedes = (a: Node, b: Node): boolean =>
    a.weight < b.weight || (a.weight === b.weight && a.height <= b.height);
  for (let child = 2 * at + 1; child < heap.length; at = child, child = 2 * at + 1) {
    if (child + 1 < heap.length && precedes(item(heap, child + 1), item(heap, child))) child++;
    if (precedes(item(heap, at), item(heap, child))) return;
    [heap[at], heap[child]] = [item(heap, child), item(heap, at)];
  }
}

/** Every node but the root, in the order in which they were joined. */
function joinByHeap(counts: number[]): Node[] {
  const heap = counts.map(leaf).filter(({ weight }) => weight > 0);
  while (heap.length < 2) {
    const last = heap.at(-1)?.symbol;
    heap.push(leaf(1, last !== undefined && last < 2 ? last + 1 : 0));
  }
  for (let at = Math.floor(heap.length / 2) - 1; at >= 0; at--) sink(heap, at);

  const joined: Node[] = [];
  while (heap.length > 1) {
    const a = item(heap, 0);
    heap[0] = item(heap.splice(-1), 0);
    sink(heap, 0);
    const b = item(heap, 0);
    joined.push(a, b);
    heap[0] = parentOf(a, b);
    sink(heap, 0);
  }
  return joined;
}

function joinInOrder(counts: number[], youngestFirst: boolean): Node[] {
  const queue = counts.map(leaf).filter(({ weight }) => weight > 0);
  while (queue.length < 2) queue.push(leaf(1, queue[0]?.symbol === 0 ? 1 : 0));
  queue.sort((a, b) => a.weight - b.weight || (a.symbol ?? 0) - (b.symbol ?? 0));
  const joined: Node[] = [];
  while (queue.length > 1) {
    const pair = queue.splice(0, 2);
    joined.push(...pair);
    const parent = parentOf(item(pair, 0), item(pair, 1));
    const before = queue.filter(
      (node) =>
        node.weight < parent.weight ||
        (node.weight === parent.weight && (isLeaf(node) || !youngestFirst)),
    );
    queue.splice(before.length, 0, parent);
  }
  return joined;
}

/** How many leaves lie at each depth, while a tree is being reshaped. */
class Levels {
  private readonly leaves = times(300, () => 0);

  constructor(depths: number[]) {
    for (const depth of depths) this.add(depth, 1);
  }

  add(depth: number, count: number): void {
    this.leaves[depth] = item(this.leaves, depth) + count;
  }

  deepest(below = Infinity): number {
    return this.leaves.findLastIndex((count, depth) => count > 0 && depth < below);
  }

  split(below: number): void {
    const depth = this.deepest(below);
    this.add(depth, -1);
    this.add(depth + 1, 2);
  }

  readonly takeDeepest = (): number => {
    const depth = this.deepest();
    this.add(depth, -1);
    return depth;
  };
}

function lengthsOf(counts: number[], joined: Node[], lengthOf: (leaf: Node) => number): number[] {
  const lengths = counts.map(() => 0);
  for (const node of joined) if (node.symbol !== undefined) lengths[node.symbol] = lengthOf(node);
  return lengths;
}

export const zlibLengths: LengthsBuilder = (counts, maxBits) => {
  const joined = joinByHeap(counts);
  let tooDeep = joined.filter((node) => depthOf(node) > maxBits).length;
  if (tooDeep === 0) return lengthsOf(counts, joined, depthOf);
  const levels = new Levels(joined.filter(isLeaf).map((node) => Math.min(depthOf(node), maxBits)));
  for (; tooDeep > 0; tooDeep -= 2) {
    levels.split(maxBits);
    levels.add(maxBits, -1);
  }
  return lengthsOf(counts, joined, levels.takeDeepest);
};

export const libdeflateLengths: LengthsBuilder = (counts, maxBits) => {
  const joined = joinInOrder(counts, false);
  const levels = new Levels([1, 1]);
  for (const node of joined.toReversed())
    if (!isLeaf(node)) levels.split(Math.min(depthOf(node) + 1, maxBits));
  return lengthsOf(counts, joined, levels.takeDeepest);
};

export const isalLengths: LengthsBuilder = (counts, maxBits) => {
  const joined = joinInOrder(counts, true);
  const levels = new Levels(joined.filter(isLeaf).map(depthOf));
  if (levels.deepest() <= maxBits) return lengthsOf(counts, joined, depthOf);
  for (let deepest; (deepest = levels.deepest()) > maxBits; levels.add(deepest, -2)) {
    levels.split(maxBits);
    levels.add(deepest - 1, 1);
  }
  return lengthsOf(counts, joined, levels.takeDeepest);
};
