import { ColdframeError, causeOf, codeOf } from '../../base/errors.js';

/** A fault of one source file. The job skips that file and goes on. */
export class UnreadableInput extends Error {
  constructor(
    message: string,
    /** The system's name for the fault, such as ENOENT. */
    readonly code?: string,
  ) {
    super(message);
  }
}

export class ChangedInput extends UnreadableInput {
  constructor() {
    super('it kept changing while it was read');
  }
}

/** The result of `read`, or the fault of the source that stopped it. An archive's faults are thrown. */
export function orUnreadable<T>(read: () => T): T | UnreadableInput {
  try {
    return read();
  } catch (error) {
    if (error instanceof ColdframeError) throw error;
    if (error instanceof UnreadableInput) return error;
    return new UnreadableInput(`it cannot be read: ${causeOf(error)}`, codeOf(error));
  }
}
