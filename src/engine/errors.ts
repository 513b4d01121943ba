/**
 * `usage`: the request makes no sense. `failed`: it could not be carried out.
 * `damage`: stored bytes are not what was written. `cancelled`: the caller stopped it.
 */
export type ErrorKind = 'usage' | 'failed' | 'damage' | 'cancelled';

/** An error whose message is meant for the user. */
export class ColdframeError extends Error {
  override readonly name = 'ColdframeError';

  constructor(
    readonly kind: ErrorKind,
    message: string,
    options?: ErrorOptions,
  ) {
    super(message, options);
  }
}

export function damage(message: string, cause?: unknown): ColdframeError {
  return new ColdframeError('damage', message, { cause });
}

export function isDamage(error: unknown): error is ColdframeError {
  return error instanceof ColdframeError && error.kind === 'damage';
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}
