import { check, type Cursor } from './cursor.js';

const MAX_RANK = 32;
const HAS_LIMITS = 0x01;
const NULL_SPACE = 2;

export interface Dataspace {
  /** A scalar counts as one element along one axis, and a null space as none. */
  sizes: number[];
  /** How far each axis may grow. */
  limits: number[];
}

export function dataspaceIn(message: Cursor): Dataspace {
  const [version, rank, flags] = [message.uint(1), message.uint(1), message.uint(1)];
  check((version === 1 || version === 2) && rank <= MAX_RANK);
  const isNull = message.uint(1) === NULL_SPACE && version === 2;
  message.skip(version === 1 ? 4 : 0);
  const sizes = rank > 0 ? message.uints(rank, message.addressing.lengthBytes) : [isNull ? 0 : 1];
  return {
    sizes,
    limits: rank > 0 && flags & HAS_LIMITS ? sizes.map(() => message.limit()) : sizes,
  };
}
