// The POSIX pax format. The library writes each header block. It takes only text, so the records
// that may hold any bytes are put together here.
import { isAscii, isUtf8 } from 'node:buffer';
import { Header, type HeaderData } from 'tar/header';
import type { Entry } from '../archive/catalog/entry.js';
import { nameOf, pathBytes, type PathText } from '../base/path-text.js';
import { NS_PER_SECOND } from '../base/units.js';
import { memberName, permissionsOf } from './bundle.js';
import { tarBelongings } from './tar-owners.js';

export const TAR_BLOCK_BYTES = 512;
const LONGEST_NAME = 99;
/** The largest size or time that a header's octal field holds. */
const LARGEST_NUMBER = 0o77777777777;
const TYPES = { file: 'File', folder: 'Directory', link: 'SymbolicLink' } as const;
const GNU_TYPES = { path: 'NextFileHasLongPath', linkpath: 'NextFileHasLongLinkpath' } as const;

export function paddingAfter(length: number, unit = TAR_BLOCK_BYTES): Buffer {
  return Buffer.alloc((unit - (length % unit)) % unit);
}

function block(fields: HeaderData): Buffer {
  const bytes = Buffer.alloc(TAR_BLOCK_BYTES);
  new Header({ mode: 0o644, uid: 0, gid: 0, mtime: new Date(0), ...fields }).encode(bytes);
  return bytes;
}

function extension(type: HeaderData['type'], body: Buffer): Buffer[] {
  const path = type === 'ExtendedHeader' ? 'PaxHeader' : '././@LongLink';
  return [block({ type, path, size: body.length }), body, paddingAfter(body.length)];
}

/** A record starts with its length, which counts its own digits. */
function paxRecord(key: string, value: Uint8Array | string): Buffer {
  const rest = Buffer.concat([pathBytes(` ${key}=`), Buffer.from(value), Buffer.from('\n')]);
  const digits = String(rest.length + String(rest.length).length).length;
  return Buffer.concat([Buffer.from(String(rest.length + digits)), rest]);
}

function decimalSeconds(ns: bigint): string {
  if (ns < 0n) return `-${decimalSeconds(-ns)}`;
  return `${ns / NS_PER_SECOND}.${String(ns % NS_PER_SECOND).padStart(9, '0')}`;
}

/** All that goes before a member's bytes. */
export function tarHeaders(entry: Entry): Buffer {
  const belongings = tarBelongings(entry);
  const records = belongings.records.map((record) => paxRecord(...record));
  const rawNames: Buffer[] = [];
  /** Gives what the header's own field is to hold. */
  const name = (key: keyof typeof GNU_TYPES, text: PathText): string => {
    const bytes = pathBytes(text);
    if (isAscii(bytes) && bytes.length <= LONGEST_NAME) return text;
    if (isUtf8(bytes)) records.push(paxRecord(key, bytes));
    // GNU tar complains of pax's mark for other bytes, and bsdtar of its absence. Both take this.
    else rawNames.push(...extension(GNU_TYPES[key], Buffer.concat([bytes, Buffer.of(0)])));
    return `_${nameOf(text).replace(/[^ -~]/g, '_')}`.slice(-LONGEST_NAME);
  };

  const { hardLink, linkTarget = hardLink, modifiedNs } = entry;
  const size = hardLink === undefined ? (entry.content?.size ?? 0) : 0;
  const seconds = Math.max(0, Math.min(Number(modifiedNs / NS_PER_SECOND), LARGEST_NUMBER));
  if (size > LARGEST_NUMBER) records.push(paxRecord('size', String(size)));
  if (BigInt(seconds) * NS_PER_SECOND !== modifiedNs)
    records.push(paxRecord('mtime', decimalSeconds(modifiedNs)));
  const header = block({
    ...belongings.fields,
    type: hardLink === undefined ? TYPES[entry.type] : 'Link',
    path: name('path', memberName(entry)),
    linkpath: linkTarget && name('linkpath', linkTarget),
    mode: permissionsOf(entry),
    size,
    mtime: new Date(1000 * seconds),
  });
  const extended = records.length > 0 ? extension('ExtendedHeader', Buffer.concat(records)) : [];
  return Buffer.concat([...extended, ...rawNames, header]);
}

/** Announces records that never come. A stream that just stops between members passes for a whole one. */
export function unkeptPromise(): Buffer {
  return block({ type: 'ExtendedHeader', path: 'PaxHeader', size: TAR_BLOCK_BYTES });
}
