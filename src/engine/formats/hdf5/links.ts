import { GROUP_TREE, leavesOf } from './btree1.js';
import { Btree2 } from './btree2.js';
import { check, textOf, UNSET, type Cursor } from './cursor.js';
import { FractalHeap } from './fractal-heap.js';
import { Type, type Message } from './object-header.js';
import { sizeOf, type Reader } from './reader.js';

/** A group's members by name: the address of an object's header, or the path of a soft link. */
export type Links = Map<string, number | string>;

/** In a whole file. What lies beyond them stays plain bytes. */
export const MAX_LINKS = 1_000_000;
export const MAX_PATH_LENGTH = 1024;

const [HARD, SOFT] = [0, 1];
const [HAS_ORDER, HAS_KIND, HAS_CHARSET] = [0x04, 0x08, 0x10];
const CACHES_SOFT_LINK = 2;
/** A symbol node has room for this many, unless its writer chose otherwise. */
const USUAL_SYMBOLS = 8;
const HASH_BYTES = 4;

/** As many as can be read. An object that is no group has none. */
export function readLinks(reader: Reader, messages: Message[]): Links {
  const links: Links = new Map();
  for (const { type, body } of messages) {
    const add = ADDERS[type];
    if (add) reader.attempt(() => add(reader, reader.over(body), links));
  }
  return links;
}

type Adder = (reader: Reader, message: Cursor, links: Links) => void;

const addLink: Adder = (_reader, link, links) => {
  check(link.uint(1) === 1);
  const flags = link.uint(1);
  const kind = flags & HAS_KIND ? link.uint(1) : HARD;
  link.skip((flags & HAS_ORDER ? 8 : 0) + (flags & HAS_CHARSET ? 1 : 0));
  const name = textOf(link.take(link.uint(1 << (flags & 3))));
  if (kind === HARD) setLink(links, name, link.address());
  if (kind === SOFT) setLink(links, name, textOf(link.take(link.uint(2))));
};

/** Names that are not UTF-8 may read alike, and neither object is to be lost. */
function setLink(links: Links, name: string, target: number | string): void {
  if (links.size < MAX_LINKS) links.set(links.has(name) ? `${name} ${links.size}` : name, target);
}

const addDenseLinks: Adder = (reader, info, links) => {
  const tracksOrder = info.skip(1).uint(1) & 1;
  const heapAddress = info.skip(tracksOrder ? 8 : 0).address();
  if (heapAddress === UNSET) return;
  const heap = new FractalHeap(reader, heapAddress);
  const names = new Btree2(reader, info.address());
  for (const record of names.records()) {
    const id = record.skip(HASH_BYTES).take(names.recordBytes - HASH_BYTES);
    reader.attempt(() => addLink(reader, reader.over(heap.object(id)), links));
  }
};

const addSymbols: Adder = (reader, table, links) => {
  const [tree, heapAddress] = [table.address(), table.address()];
  const heap = reader.read(heapAddress, sizeOf(reader, 8, 1, 2)).signature('HEAP');
  const { lengthBytes } = reader.superblock;
  const heapBytes = heap.skip(4).length();
  const names = reader.readUpTo(heap.skip(lengthBytes).address(), heapBytes).bytes;
  const nameAt = (offset: number): string => {
    const name = textOf(names.subarray(offset, offset + MAX_PATH_LENGTH));
    reader.spend(name.length);
    return name;
  };

  const symbolBytes = sizeOf(reader, 24, 1, 1);
  const addNode = (address: number): void => {
    let node = reader.readUpTo(address, 8 + USUAL_SYMBOLS * symbolBytes).signature('SNOD');
    const count = node.skip(2).uint(2);
    if (count > USUAL_SYMBOLS) node = reader.read(node.at + address, count * symbolBytes);
    for (let symbol = 0; symbol < count; symbol++) {
      const [name, header, cached] = [nameAt(node.length()), node.address(), node.uint(4)];
      const pathAt = node.skip(4).uint(4);
      node.skip(12);
      setLink(links, name, cached === CACHES_SOFT_LINK ? nameAt(pathAt) : header);
    }
  };
  for (const leaf of leavesOf(reader, tree, GROUP_TREE, lengthBytes)) {
    while (leaf.left > 0) {
      const address = leaf.skip(lengthBytes).address();
      reader.attempt(() => addNode(address));
    }
  }
};

const ADDERS: Partial<Record<number, Adder>> = {
  [Type.link]: addLink,
  [Type.linkInfo]: addDenseLinks,
  [Type.symbolTable]: addSymbols,
};
