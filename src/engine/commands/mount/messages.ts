// The engine's side of native/mount/messages.h.
import { constants } from 'node:fs';
import type { Entry } from '../../archive/catalog/entry.js';
import { pathBytes, pathText, type PathText } from '../../base/path-text.js';
import { NS_PER_SECOND } from '../../base/units.js';

const KINDS = ['mount', 'lookup', 'attributes', 'link', 'list', 'read', 'fetch', 'totals'] as const;
const REQUEST_BYTES = 40;
export const REPLY_BYTES = 24;
const ATTRIBUTES_BYTES = 48;
const TYPE_BITS = { file: constants.S_IFREG, folder: constants.S_IFDIR, link: constants.S_IFLNK };
/** As `extract` leaves them: without the set-user and set-group bits. */
const FILE_PERMISSIONS = 0o1777;

export interface Request {
  handle: bigint;
  inode: number;
  offset: number;
  kind: (typeof KINDS)[number];
  size: number;
  name: PathText;
}

/** Cuts a stream of bytes into requests. */
export class RequestParser {
  private rest: Buffer = Buffer.alloc(0);

  *parse(bytes: Buffer): Generator<Request, void> {
    this.rest = this.rest.length > 0 ? Buffer.concat([this.rest, bytes]) : bytes;
    while (this.rest.length >= REQUEST_BYTES) {
      const { rest } = this;
      const end = REQUEST_BYTES + Number(rest.readBigUInt64LE(32));
      if (rest.length < end) return;
      this.rest = rest.subarray(end);
      yield {
        handle: rest.readBigUInt64LE(0),
        inode: Number(rest.readBigUInt64LE(8)),
        offset: Number(rest.readBigUInt64LE(16)),
        kind: KINDS[rest.readUInt32LE(24)] as Request['kind'],
        size: rest.readUInt32LE(28),
        name: end > REQUEST_BYTES ? pathText(rest.subarray(REQUEST_BYTES, end)) : '',
      };
    }
  }
}

/** Fills in the start of a reply, whose payload is the rest of it. */
export function addressed(
  reply: Buffer,
  { handle, kind, size }: Pick<Request, 'handle' | 'kind' | 'size'>,
  errno = 0,
): Buffer {
  reply.writeBigUInt64LE(handle, 0);
  reply.writeUInt32LE(KINDS.indexOf(kind), 8);
  reply.writeUInt32LE(size, 12);
  reply.writeInt32LE(errno, 16);
  reply.writeUInt32LE(reply.length - REPLY_BYTES, 20);
  return reply;
}

export function replyOf(...payload: Uint8Array[]): Buffer {
  return Buffer.concat([Buffer.allocUnsafe(REPLY_BYTES), ...payload]);
}

export function mountOrder(folder: PathText): Buffer {
  return addressed(replyOf(pathBytes(folder)), { handle: 0n, kind: 'mount', size: 0 });
}

export const NO_ATTRIBUTES = Buffer.alloc(ATTRIBUTES_BYTES);

export interface Inode {
  number: number;
  entry: Entry;
  links: number;
}

/** A listing gives a name too, and the offset from which it goes on. */
export function attributesOf({ number, entry, links }: Inode, name = '', next = 0): Buffer {
  const { type, permissions, modifiedNs, linkTarget = '', content } = entry;
  const nameBytes = pathBytes(name);
  const nanoseconds = ((modifiedNs % NS_PER_SECOND) + NS_PER_SECOND) % NS_PER_SECOND;
  const record = Buffer.allocUnsafe(ATTRIBUTES_BYTES + nameBytes.length);
  record.writeBigUInt64LE(BigInt(number), 0);
  record.writeBigUInt64LE(BigInt(content?.size ?? pathBytes(linkTarget).length), 8);
  record.writeBigInt64LE((modifiedNs - nanoseconds) / NS_PER_SECOND, 16);
  record.writeBigUInt64LE(BigInt(next), 24);
  record.writeUInt32LE(Number(nanoseconds), 32);
  record.writeUInt32LE(
    TYPE_BITS[type] | (content ? permissions & FILE_PERMISSIONS : permissions),
    36,
  );
  record.writeUInt32LE(links, 40);
  record.writeUInt32LE(nameBytes.length, 44);
  nameBytes.copy(record, ATTRIBUTES_BYTES);
  return record;
}

export function totalsOf(bytes: number, entries: number): Uint8Array {
  return new Uint8Array(BigUint64Array.of(BigInt(bytes), BigInt(entries)).buffer);
}
