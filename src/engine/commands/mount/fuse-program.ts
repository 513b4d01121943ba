import { spawn, type ChildProcessWithoutNullStreams } from 'node:child_process';
import { constants } from 'node:os';
import { builtFile } from '../../base/addon.js';
import { messageOf } from '../../base/errors.js';
import type { PathText } from '../../base/path-text.js';
import type { FileSystem } from './file-system.js';
import {
  REPLY_BYTES,
  RequestParser,
  addressed,
  mountOrder,
  replyOf,
  type Request,
} from './messages.js';

/** Tests name one that is not there, to see what happens without FUSE. */
export const FUSE_PROGRAM = process.env.COLDFRAME_MOUNT_PROGRAM ?? builtFile('coldframe-mount');

/** Enough for the longest reads. Such buffers are used again, as fresh pages are slow. */
const USUAL_REPLY_BYTES = REPLY_BYTES + 1024 * 1024;

export interface FuseEvents {
  mounted(): void;
  /** A request has been answered with an I/O error. */
  failed(error: unknown): void;
}

/** The process that holds a mount: see native/mount/main.cpp. */
export class FuseProgram {
  /** Resolves once the folder is no longer mounted: to why, unless somebody asked for that. */
  readonly ended: Promise<string | undefined>;
  private readonly process: ChildProcessWithoutNullStreams;
  private readonly spareBuffers: Buffer[] = [];

  constructor(
    folder: PathText,
    private readonly files: FileSystem,
    private readonly events: FuseEvents,
  ) {
    // Outside this process's group, it is left to unmount when all of that is killed.
    this.process = spawn(FUSE_PROGRAM, { cwd: '/', detached: true });
    const { stdin, stdout, stderr } = this.process;
    const parser = new RequestParser();
    let complaint = '';
    this.ended = new Promise((resolve) => {
      this.process.on('error', (error) => resolve(messageOf(error)));
      // fusermount3 shares the pipes, and closes them once it has cleared up after a killed program.
      this.process.on('close', (code, signal) => {
        const said = complaint.trim().split('\n').join('; ');
        resolve(code === 0 ? undefined : said || `coldframe-mount ended with ${signal ?? code}`);
      });
    });
    stderr.setEncoding('utf8').on('data', (text: string) => (complaint += text));
    stdout.on('data', (bytes: Buffer) => {
      for (const request of parser.parse(bytes)) void this.answer(request);
    });
    // Replies may still be on their way when the program ends.
    stdin.on('error', () => undefined).write(mountOrder(folder));
  }

  stop(): void {
    this.process.stdin.end();
  }

  private async answer(request: Request): Promise<void> {
    if (request.kind === 'mount') return this.events.mounted();
    const { stdin } = this.process;
    let lent: Buffer | undefined;
    const allocate = (bytes: number): Buffer => {
      if (bytes > USUAL_REPLY_BYTES) return Buffer.allocUnsafeSlow(bytes);
      lent = this.spareBuffers.pop() ?? Buffer.allocUnsafeSlow(USUAL_REPLY_BYTES);
      return lent.subarray(0, bytes);
    };
    let reply: Buffer;
    try {
      reply = addressed(await this.files.answer(request, allocate), request);
    } catch (error) {
      if (stdin.writable && request.kind !== 'fetch') this.events.failed(error);
      reply = addressed(replyOf(), request, constants.errno.EIO);
    }
    if (stdin.writable) stdin.write(reply, () => lent && this.spareBuffers.push(lent));
  }
}
