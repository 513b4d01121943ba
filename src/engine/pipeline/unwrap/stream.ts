// A compressed stream in a file on disk, or in the content of another stream.
import { randomUUID } from 'node:crypto';
import { LRUCache } from 'lru-cache';
import { rangeOf, type ByteSource } from '../../layout/byte-source.js';
import { diskProbe } from '../../store/disk.js';
import { ContentSource } from '../../wrappers/content-source.js';
import { wrapperNamed } from '../../wrappers/registry.js';
import { FILE_START, type Checkpoint, type Wrapper } from '../../wrappers/wrapper.js';

interface OnDisk {
  location: string;
  size: number;
}

/** How another thread finds a stream. */
export interface StreamAddress {
  wrapper: string;
  offset: number;
  length: number;
  holder:
    | OnDisk
    /** `from` is a place to start unwrapping it, shortly before what is wanted. */
    | { id: string; stream: StreamAddress; contentBytes: number; from: Checkpoint };
}

/** A stream that has been read through. Other streams may lie in its content. */
export interface Holder {
  id: string;
  stream: Stream;
  contentBytes: number;
  checkpoints: Checkpoint[];
}

export class Stream {
  constructor(
    readonly wrapper: Wrapper,
    private readonly holder: OnDisk | Holder,
    /** In the holder. */
    readonly offset: number,
    readonly length: number,
  ) {}

  /** For reading from this far into the stream on. */
  address(skippedBytes = 0): StreamAddress {
    const { holder, offset, length } = this;
    const place = { wrapper: this.wrapper.name, offset, length };
    if ('location' in holder)
      return { ...place, holder: { location: holder.location, size: holder.size } };
    const { id, stream, contentBytes, checkpoints } = holder;
    const from =
      checkpoints.findLast((one) => one.contentOffset <= offset + skippedBytes) ?? FILE_START;
    return {
      ...place,
      holder: { id, stream: stream.address(from.fileOffset), contentBytes, from },
    };
  }

  asHolder({ contentBytes, checkpoints }: Pick<Holder, 'contentBytes' | 'checkpoints'>): Holder {
    return { id: randomUUID(), stream: this, contentBytes, checkpoints };
  }
}

/** A thread takes the streams of one holder in order, and so reads on where it left off. */
const openHolders = new LRUCache<string, ContentSource>({ max: 4 });

function holderAt(holder: StreamAddress['holder']): ByteSource {
  if ('location' in holder) return diskProbe(holder.location, holder.size);
  const { id, stream, contentBytes, from } = holder;
  const outer = bytesAt(stream);
  const content =
    openHolders.get(id) ?? new ContentSource(wrapperNamed(stream.wrapper), outer, contentBytes);
  openHolders.set(id, content);
  return content.knowing([from]);
}

/** A stream's own, compressed bytes. */
export function bytesAt({ holder, offset, length }: StreamAddress): ByteSource {
  return rangeOf(holderAt(holder), offset, length);
}
