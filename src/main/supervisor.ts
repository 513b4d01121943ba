import { EventEmitter } from 'node:events';
import { join } from 'node:path';
import { type UtilityProcess, utilityProcess } from 'electron';
import { type ProgressEvent } from '../contract/events.js';
import { isJob } from '../contract/jobs.js';
import type { Outcome } from '../contract/replies.js';
import type { EngineRequests } from '../contract/requests.js';
import type { FromService, ToService } from '../contract/service-messages.js';

const SERVICE_NAME = 'Coldframe engine';

interface Pending {
  name: keyof EngineRequests;
  settle: (outcome: Outcome<unknown>) => void;
}

interface SupervisorEvents {
  progress: [event: ProgressEvent];
  stopped: [message: string];
  /** A job began, or the last one ended. */
  busy: [busy: boolean];
}

/** Starts the service when a request needs it, and so again after it has died. */
export class Supervisor extends EventEmitter<SupervisorEvents> {
  private child: UtilityProcess | null = null;
  private readonly pending = new Map<number, Pending>();
  private nextId = 0;

  constructor(private readonly recordsFolder: string) {
    super();
  }

  get busy(): boolean {
    return [...this.pending.values()].some(({ name }) => isJob(name));
  }

  request(
    name: keyof EngineRequests,
    input: unknown,
    replaces?: string,
  ): Promise<Outcome<unknown>> {
    return new Promise((settle) => {
      const id = this.nextId++;
      this.pending.set(id, { name, settle });
      if (isJob(name)) this.emit('busy', true);
      this.send({ type: 'request', id, name, input, replaces });
    });
  }

  cancel(matches: (name: string) => boolean): void {
    for (const [id, { name }] of this.pending) {
      if (matches(name)) this.send({ type: 'cancel', id });
    }
  }

  private send(message: ToService): void {
    this.child ??= this.start();
    this.child.postMessage(message);
  }

  private start(): UtilityProcess {
    const child = utilityProcess.fork(
      // In the packaged app it runs from real files beside the bundle: see electron-builder.yml.
      join(
        import.meta.dirname.replace(/app\.asar(?=[\\/])/, 'app.asar.unpacked'),
        '../../dist/service.cjs',
      ),
      [this.recordsFolder],
      { serviceName: SERVICE_NAME },
    );
    child.on('message', (message: FromService) => {
      if (message.type === 'progress') this.emit('progress', message);
      else this.settle(message.id, message.outcome);
    });
    // A fatal error in V8, such as running out of memory. Unheard, it would be thrown here in main.
    child.on('error', (type) => console.error(`The engine met a ${type}.`));
    child.once('exit', (code) => {
      this.child = null;
      const message = `The engine stopped unexpectedly (exit code ${code}).`;
      this.emit('stopped', message);
      for (const id of this.pending.keys()) {
        this.settle(id, { ok: false, failure: { kind: 'crash', message } });
      }
    });
    return child;
  }

  private settle(id: number, outcome: Outcome<unknown>): void {
    const request = this.pending.get(id);
    if (!request) return;
    this.pending.delete(id);
    request.settle(outcome);
    if (isJob(request.name) && !this.busy) this.emit('busy', false);
  }
}
