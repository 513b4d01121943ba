// Recognises a container with its members, at once and on this thread. `pipeline/unwrap/` does the same
// on all threads for a job, and decides which streams to open.
import type { ByteSource } from '../../layout/byte-source.js';
import { BrokenWrapping } from '../../wrappers/wrapper.js';
import type { Member } from '../reading.js';
import type { RecogniseOptions } from '../recognise.js';
import { joinMembers, type Expanded, type FoundMember } from './join.js';
import { MAX_DEPTH, Members, listMembers, type Opened } from './members.js';

export interface Survey extends RecogniseOptions {
  /** A stream's content, or nothing to leave it shut. `start` is its place in the file or outer stream. */
  open?(member: Member, members: Members, start: number): ByteSource | undefined;
  /** No member is listed after one that ends further into its container than this. */
  reachBytes?: number;
  /** Only this many members of each container are looked at, the largest. */
  mostMembers?: number;
}

export function recogniseInside(opened: Opened, survey: Survey, depth = 0, start = 0): Expanded {
  const { probe, examined } = opened;
  const outer = { recognition: examined.recognition, bytes: probe.size };
  const list: Member[] = [];
  for (const member of depth < MAX_DEPTH ? listMembers(examined, probe.size) : []) {
    list.push(member);
    if (member.offset + member.length > (survey.reachBytes ?? Infinity)) break;
  }
  const members = new Members(opened, list, survey);
  const chosen = new Set(list.toSorted((a, b) => b.length - a.length).slice(0, survey.mostMembers));
  const find = (member: Member): FoundMember[] => {
    const { stream, offset } = member;
    try {
      const content = stream
        ? survey.open?.(member, members, start + offset)
        : members.rangeOf(member);
      if (!content) return [];
      const inner = members.open(member, content);
      return [
        { member, ...recogniseInside(inner, survey, depth + 1, stream ? 0 : start + offset) },
      ];
    } catch (error) {
      if (error instanceof BrokenWrapping) return [];
      throw error;
    }
  };
  return joinMembers(outer, list.filter((member) => chosen.has(member)).flatMap(find), list.length);
}
