// The two chunk indexes that are arrays, with an entry for each place in the grid.
import { check, UNSET, type Cursor } from './cursor.js';
import { CHECKSUM_BYTES, sizeOf, type Reader } from './reader.js';

/** Entries that follow one another, and the place of the first. */
export interface Run {
  first: number;
  entries: Cursor;
  entryBytes: number;
}

/** An array keeps its entries in blocks, and those of a large block in pages. */
interface Paging {
  entryBytes: number;
  pageEntries: number;
}

interface Block {
  /** Of what follows its header. */
  address: number;
  first: number;
  count: number;
  /** A page that was never written holds whatever was there before. */
  isWritten(page: number): boolean;
}

function bitOf(bitmap: Buffer, bit: number): boolean {
  return ((bitmap[Math.floor(bit / 8)] ?? 0) & (0x80 >> (bit % 8))) > 0;
}

/** 0 for a block that is not paged. */
function pagesIn(count: number, { pageEntries }: Paging): number {
  return count > pageEntries ? Math.ceil(count / pageEntries) : 0;
}

function* runsIn(reader: Reader, block: Block, paging: Paging): Generator<Run> {
  const { address, first, count } = block;
  const { entryBytes, pageEntries } = paging;
  const pages = pagesIn(count, paging);
  if (pages === 0) yield { first, entries: reader.read(address, count * entryBytes), entryBytes };
  for (let page = 0; page < pages; page++) {
    if (!block.isWritten(page)) continue;
    const before = page * pageEntries;
    const pageAt = address + before * entryBytes + (page + 1) * CHECKSUM_BYTES;
    const entries = reader.read(pageAt, Math.min(pageEntries, count - before) * entryBytes);
    yield { first: first + before, entries, entryBytes };
  }
}

function entryBytesIn(header: Cursor): number {
  const entryBytes = header.skip(2).uint(1);
  check(entryBytes >= header.addressing.addressBytes);
  return entryBytes;
}

export function* fixedArrayRuns(reader: Reader, address: number): Generator<Run> {
  const header = reader.read(address, sizeOf(reader, 8, 1, 1)).signature('FAHD');
  const paging = { entryBytes: entryBytesIn(header), pageEntries: 2 ** header.uint(1) };
  const [count, blockAt] = [header.length(), header.address()];
  if (blockAt === UNSET) return;
  const bitmapAt = sizeOf(reader, 6, 1);
  const headBytes = bitmapAt + Math.ceil(pagesIn(count, paging) / 8);
  const bitmap = reader.read(blockAt, headBytes).signature('FADB').bytes.subarray(bitmapAt);
  const isWritten = (page: number): boolean => bitOf(bitmap, page);
  yield* runsIn(reader, { address: blockAt + headBytes, first: 0, count, isWritten }, paging);
}

/**
 * Its first entries lie in its index block. The rest lie in tiers of blocks, where the size of the
 * blocks and their number double by turns. The index block points to the blocks of the first tiers,
 * and to a super block for each later tier.
 */
export function* extensibleArrayRuns(reader: Reader, address: number): Generator<Run> {
  const header = reader.read(address, sizeOf(reader, 12, 1, 6)).signature('EAHD');
  const entryBytes = entryBytesIn(header);
  const [placeBits, ownEntries] = [header.uint(1), header.uint(1)];
  const [leastEntries, leastBlocks] = [header.uint(1), header.uint(1)];
  const paging = { entryBytes, pageEntries: 2 ** header.uint(1) };
  const indexAt = header.skip(sizeOf(reader, 0, 0, 6)).address();
  if (indexAt === UNSET) return;
  const tiers = 1 + placeBits - Math.log2(leastEntries);
  const ownTiers = 2 * Math.log2(leastBlocks);
  check(Number.isInteger(tiers) && Number.isInteger(ownTiers) && ownTiers <= tiers);

  const pointers = 2 * (leastBlocks - 1) + tiers - ownTiers;
  const index = reader.read(indexAt, sizeOf(reader, 6 + ownEntries * entryBytes, 1 + pointers));
  index.signature('EAIB').skip(sizeOf(reader, 2, 1));
  yield { first: 0, entries: reader.over(index.take(ownEntries * entryBytes)), entryBytes };

  const headBytes = sizeOf(reader, 6 + Math.ceil(placeBits / 8), 1);
  let tierFirst = ownEntries;
  for (let tier = 0; tier < tiers; tier++) {
    const blocks = 2 ** Math.floor(tier / 2);
    const count = leastEntries * 2 ** Math.ceil(tier / 2);
    const pages = pagesIn(count, paging);
    const first = tierFirst;
    tierFirst += blocks * count;
    let [addresses, bitmap]: [Cursor, Buffer?] = [index];
    if (tier >= ownTiers) {
      const superAt = index.address();
      if (superAt === UNSET) continue;
      const bitmapBytes = blocks * Math.ceil(pages / 8);
      addresses = reader.read(superAt, sizeOf(reader, headBytes + bitmapBytes, blocks));
      bitmap = addresses
        .signature('EASB')
        .skip(headBytes - 4)
        .take(bitmapBytes);
    }
    for (let block = 0; block < blocks; block++) {
      const blockAt = addresses.address();
      if (blockAt === UNSET) continue;
      reader.read(blockAt, 4).signature('EADB');
      const isWritten = (page: number): boolean => !bitmap || bitOf(bitmap, block * pages + page);
      const where = { address: blockAt + headBytes, first: first + block * count };
      yield* runsIn(reader, { ...where, count, isWritten }, paging);
    }
  }
}
