import { getSystemErrorMap } from 'node:util';
import { worded, type Message } from './advice.js';

/**
 * `usage`: the request makes no sense. `failed`: it could not be carried out.
 * `damage`: stored bytes are not what was written. `cancelled`: the caller stopped it.
 */
export type ErrorKind = 'usage' | 'failed' | 'damage' | 'cancelled';

/** An error whose message is meant for the user. */
export class ColdframeError extends Error {
  override readonly name = 'ColdframeError';
  /** @internal The message, with its advice as codes. */
  readonly parts: Message;
  /** Set where the job needs parts of a set that are not here. */
  declare readonly absentParts?: { name: string; bytes: number; files: number }[];

  constructor(
    readonly kind: ErrorKind,
    message: string | Message,
    options?: ErrorOptions,
  ) {
    const parts = typeof message === 'string' ? [message] : message;
    super(worded(parts), options);
    this.parts = parts;
  }
}

export function damage(message: string | Message, cause?: unknown): ColdframeError {
  return new ColdframeError('damage', message, { cause });
}

export function alreadyExists(path: string): ColdframeError {
  return new ColdframeError('failed', [`${path} already exists. `, { advice: 'replace-file' }]);
}

/** For work that is complete. The same job would be refused even by force, so that is not advised. */
export function nameTaken(path: string): ColdframeError {
  return new ColdframeError('failed', `${path} already exists.`);
}

export function isDamage(error: unknown): error is ColdframeError {
  return error instanceof ColdframeError && error.kind === 'damage';
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

export function codeOf(error: unknown): string | undefined {
  return (error as NodeJS.ErrnoException | undefined)?.code;
}

/** The system's words for an error, such as "permission denied", without the call and path. */
export function causeOf(error: unknown): string {
  const errno = (error as NodeJS.ErrnoException | undefined)?.errno;
  return (
    (errno === undefined ? undefined : getSystemErrorMap().get(errno)?.[1]) ?? messageOf(error)
  );
}

/** Runs `action`, and words any system error as "Cannot DOING: cause." */
export function attempt<T>(doing: string, action: () => T): T {
  try {
    return action();
  } catch (error) {
    if (error instanceof ColdframeError) throw error;
    throw new ColdframeError('failed', `Cannot ${doing}: ${causeOf(error)}.`, { cause: error });
  }
}

/** The result of `read`, or the damage that stopped it. */
export function orDamage<T>(read: () => T): T | ColdframeError {
  try {
    return read();
  } catch (error) {
    return onlyDamage(error);
  }
}

/** For a `catch` that takes damage as a result. Any other error goes on. */
export function onlyDamage(error: unknown): ColdframeError {
  if (isDamage(error)) return error;
  throw error;
}

/** Something from a later release is refused by name, and never called damage. */
export function needsNewerReader(what: string): ColdframeError {
  return new ColdframeError('failed', `This archive uses ${what}. Open it with a newer Coldframe.`);
}
