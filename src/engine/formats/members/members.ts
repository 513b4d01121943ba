// The files inside a container, each of which is recognised as a file on disk would be.
import { posix } from 'node:path';
import { addTo } from '../../base/collections.js';
import { ColdframeError } from '../../base/errors.js';
import { inPlaceOf, rangeOf, type ByteSource, type Probe } from '../../layout/byte-source.js';
import { MOST_EXPANSION } from '../../layout/chunk-regions.js';
import { ContentSource } from '../../wrappers/content-source.js';
import { wrapperNamed } from '../../wrappers/registry.js';
import type { Member } from '../reading.js';
import { examine, type Examined, type RecogniseOptions } from '../recognise.js';

/** How many containers may lie one inside the other and still be opened. A gzip file counts as one. */
export const MAX_DEPTH = 4;
const MAX_MEMBERS = 2 ** 18;

/** A container's members that lie apart and inside it, as far as its list can be read. */
export function* listMembers({ members }: Examined, size: number): Generator<Member> {
  let [end, count] = [0, 0];
  try {
    for (const member of members?.() ?? []) {
      if (++count > MAX_MEMBERS) return;
      const { offset, length } = member;
      if (!(Number.isSafeInteger(offset + length) && offset >= end && length > 0)) continue;
      if (offset + length > size) return;
      end = offset + length;
      yield member;
    }
  } catch (error) {
    if (error instanceof ColdframeError) throw error;
  }
}

/** A file, with what it was found to be. */
export interface Opened {
  probe: Probe;
  examined: Examined;
  /** A stream in it may hold this many times its length, where that is not `MOST_EXPANSION`. */
  mostExpansion?: number;
}

function pathOf({ name }: Member): string {
  return posix.join('/', name).slice(1);
}

export class Members {
  private index?: { byPath: Map<string, Member>; byFolder: Map<string, string[]> };

  readonly container: Probe;
  private readonly mostExpansion: number;

  constructor(
    { probe, mostExpansion = MOST_EXPANSION }: Opened,
    readonly list: Member[],
    readonly options: RecogniseOptions = {},
  ) {
    [this.container, this.mostExpansion] = [probe, mostExpansion];
  }

  /** The most that a stream may hold. */
  mostBytesOf({ length }: Member): number {
    return this.mostExpansion * length;
  }

  /** The bytes of the outermost file that a member stands for, by which all inside it is limited. */
  shareOf({ length }: Member): number {
    return Math.min(1, this.mostExpansion / MOST_EXPANSION) * length;
  }

  rangeOf({ offset, length }: Member): ByteSource {
    return rangeOf(this.container, offset, length);
  }

  /** Where nothing states a stream's size, all of it is read to learn that. Throws `BrokenWrapping`. */
  contentOf(member: Member): ByteSource {
    const { offset, length, stream, contentBytes } = member;
    if (!stream) return this.rangeOf(member);
    const kept = this.container.contentAt?.(offset, length);
    // A file on disk is read by the size that it states, so its copy in an archive must be too.
    if (kept && kept.size === (contentBytes ?? kept.size)) return kept;
    return new ContentSource(
      wrapperNamed(stream),
      this.rangeOf(member),
      contentBytes,
      this.mostBytesOf(member),
    );
  }

  open(member: Member, content = this.contentOf(member)): Opened {
    const probe = this.probeOf(member, content);
    const mostExpansion = member.stream
      ? (MOST_EXPANSION * this.shareOf(member)) / content.size
      : this.mostExpansion;
    return { probe, examined: examine(probe, this.options, member.match?.(probe)), mostExpansion };
  }

  probeOf(member: Member, content: ByteSource): Probe {
    const { container } = this;
    const inside = inPlaceOf(container, content);
    // What is all of a file, or a part of its format, has that file's neighbours.
    if (member.match) return inside;
    if (member.length === container.size) return { ...inside, name: member.name };
    const { dir: folder, base: name } = posix.parse(pathOf(member));
    const nearby = (path: string): Probe | undefined => {
      const found = this.indexed().byPath.get(posix.join(folder, path));
      return found && this.probeOf(found, this.contentOf(found));
    };
    return {
      ...inside,
      name,
      folder: posix.join(container.folder, container.name, folder),
      siblings: () => this.indexed().byFolder.get(folder) ?? [],
      sibling: (other) => (other.includes('/') ? undefined : nearby(other)),
      nearby,
    };
  }

  private indexed(): NonNullable<Members['index']> {
    if (this.index) return this.index;
    const byPath = new Map(this.list.map((member) => [pathOf(member), member]));
    const byFolder = new Map<string, string[]>();
    for (const path of byPath.keys()) addTo(byFolder, posix.parse(path).dir, posix.basename(path));
    return (this.index = { byPath, byFolder });
  }
}
