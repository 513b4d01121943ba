// A restored file is written under a temporary name, and gets its own once it is known to be right.
import * as fs from 'node:fs';
import { addon } from '../base/addon.js';
import { sum } from '../base/collections.js';
import { nativePath, onDisk } from '../base/path-text.js';
import { removeIfThere } from './held-files.js';
import type { Belongings } from './owners/ownership.js';
import { restoreBelongings } from './owners/restore-belongings.js';
import { writeSparsely } from './sparse-write.js';

/** Plain data, so that any thread can write the file. */
export interface DraftOrder extends Belongings {
  draft: string;
  /** The name to give it, if that is free. Without one, the draft is left for its job to name. */
  location?: string;
  permissions: number;
  modifiedSeconds: string;
}

/** The parts of a system error that survive the way to another thread. */
export type SystemFault = Pick<NodeJS.ErrnoException, 'message' | 'code' | 'errno'>;

export interface DraftOutcome {
  /** With a fault, nothing is left of the draft. */
  fault?: SystemFault;
  isNamed: boolean;
  /** The drive did not take its permissions or its time. */
  lacksAttributes: boolean;
  /** Such as its owner or an extended attribute. */
  notRestored: string[];
}

export interface WriteRequest {
  descriptor: number;
  offset: number;
  parts: Uint8Array[];
}

export interface WriteResult {
  fault?: SystemFault;
  endsInHole?: boolean;
}

function faultIn(action: () => void): SystemFault | undefined {
  try {
    action();
    return undefined;
  } catch (error) {
    const { message, code, errno } = error as NodeJS.ErrnoException;
    return { message, code, errno };
  }
}

export function writeParts({ descriptor, offset, parts }: WriteRequest): WriteResult {
  let endsInHole: boolean | undefined;
  const fault = faultIn(() => {
    for (const part of parts) {
      if (part.length > 0) endsInHole = writeSparsely(descriptor, part, offset);
      offset += part.length;
    }
  });
  return { fault, endsInHole };
}

/** Its methods do not throw. The first fault ends the writing, and `finish` returns it. */
export class DraftFile {
  private descriptor?: number;
  private fault?: SystemFault;
  private length = 0;
  private endsInHole = false;

  constructor(private readonly order: DraftOrder) {
    this.fault = faultIn(() => (this.descriptor = fs.openSync(onDisk(order.draft), 'wx', 0o600)));
  }

  write(parts: Uint8Array[]): void {
    const request = this.requestFor(parts);
    if (request) this.note(writeParts(request));
  }

  /** As `write`, where another thread runs `writeParts`. */
  async writeThrough(
    parts: Uint8Array[],
    run: (request: WriteRequest) => Promise<WriteResult>,
  ): Promise<void> {
    const request = this.requestFor(parts);
    if (request) this.note(await run(request));
  }

  finish(): DraftOutcome {
    const { descriptor = NaN, order } = this;
    let lacksAttributes = false;
    let notRestored: string[] = [];
    this.fault ??= faultIn(() => {
      if (this.endsInHole) fs.ftruncateSync(descriptor, this.length);
      notRestored = restoreBelongings(descriptor, 'file', order, (permissions) => {
        const faults = [
          faultIn(() => fs.fchmodSync(descriptor, permissions)),
          faultIn(() => fs.futimesSync(descriptor, Date.now() / 1000, order.modifiedSeconds)),
        ];
        lacksAttributes = faults.some(Boolean);
      });
      this.close();
    });
    if (this.fault) this.discard();
    const isNamed =
      !this.fault && order.location !== undefined && renameIfFree(order.draft, order.location);
    return { fault: this.fault, isNamed, lacksAttributes, notRestored };
  }

  discard(): void {
    faultIn(() => this.close());
    faultIn(() => removeIfThere(this.order.draft));
  }

  private close(): void {
    const { descriptor } = this;
    this.descriptor = undefined;
    if (descriptor !== undefined) fs.closeSync(descriptor);
  }

  private requestFor(parts: Uint8Array[]): WriteRequest | undefined {
    const { descriptor, length: offset } = this;
    this.length += sum(parts, ({ length }) => length);
    return this.fault || descriptor === undefined ? undefined : { descriptor, offset, parts };
  }

  private note({ fault, endsInHole = this.endsInHole }: WriteResult): void {
    this.fault ??= fault;
    this.endsInHole = endsInHole;
  }
}

/** False if the name is taken, or if the drive cannot promise that it is not. */
function renameIfFree(from: string, to: string): boolean {
  type Functions = { renameIfFree(from: Uint8Array, to: Uint8Array): boolean };
  return addon<Functions>().renameIfFree(nativePath(from), nativePath(to));
}
