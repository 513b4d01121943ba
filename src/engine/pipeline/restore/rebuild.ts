import { createHash, type Hash } from 'node:crypto';
import type { Archive } from '../../archive/archive.js';
import type { FileEntry } from '../../archive/catalog/entry.js';
import { damage, isDamage, type ColdframeError } from '../../base/errors.js';
import { WINDOW_BYTES } from '../../wrappers/gzip/native.js';
import { stretchesOf, type StretchRecipe } from '../../wrappers/gzip/recipe.js';
import type { Job } from '../job.js';
import type { Receiver, Recovery } from './recover.js';

const STEPS_PER_THREAD = 6;

/** Like a `Receiver`, but its end may have to wait. */
export interface ContentReceiver {
  write?(bytes: Uint8Array): Promise<void> | void;
  end(recovery: Recovery): Promise<void> | void;
}

/** Cuts a file's content, as it comes, into the windows that its recipe's stretches need. */
class WindowCutter {
  private recipe: StretchRecipe | undefined;
  private window = new Uint8Array();
  private filled = 0;
  private history = new Uint8Array();

  constructor(private readonly recipes: Iterator<StretchRecipe, void>) {}

  *cut(bytes: Uint8Array): Generator<{ recipe: StretchRecipe; window: Uint8Array }, void> {
    for (let recipe = this.current(); recipe; recipe = this.current()) {
      const part = bytes.subarray(0, this.window.length - this.filled);
      this.window.set(part, this.filled);
      this.filled += part.length;
      bytes = bytes.subarray(part.length);
      if (this.filled < this.window.length) return;
      const content = this.window.subarray(recipe.historyBytes).subarray(-WINDOW_BYTES);
      this.history = Buffer.concat([this.history, content]).subarray(-WINDOW_BYTES);
      this.recipe = undefined;
      yield { recipe, window: this.window };
    }
    if (bytes.length > 0) throw damage('its gzip recipe leaves content over');
  }

  private current(): StretchRecipe | undefined {
    if (this.recipe) return this.recipe;
    const { done, value: recipe } = this.recipes.next();
    if (done) return undefined;
    const { historyBytes, contentBytes } = recipe;
    if (historyBytes > this.history.length) throw damage('its gzip recipe looks before its start');
    this.window = Buffer.allocUnsafeSlow(historyBytes + contentBytes);
    this.window.set(this.history.subarray(this.history.length - historyBytes));
    this.filled = historyBytes;
    return (this.recipe = recipe);
  }
}

/** A gzip file on its way to its receiver. */
interface Delivery {
  receiver?: Receiver;
  hash: Hash;
  bytesLeft: number;
  recoveryMs: number;
  damage?: ColdframeError;
}

/**
 * Stands between decoded content and its receivers, and rebuilds gzip files on the pool. Stretches
 * of several files are under way at once, but receivers see one file after another.
 */
export class GzipRebuilder {
  private readonly steps: (() => Promise<void> | void)[] = [];

  constructor(
    private readonly archive: Archive,
    private readonly job: Job,
    private readonly openReceiver: (entry: FileEntry) => Receiver,
  ) {}

  async receive(entry: FileEntry): Promise<ContentReceiver> {
    const { gzip, size } = entry.content;
    if (gzip?.kept !== 'exact') {
      await this.flush();
      return this.openReceiver(entry);
    }
    const delivery: Delivery = { hash: createHash('sha256'), bytesLeft: size, recoveryMs: 0 };
    const cutter = new WindowCutter(stretchesOf(this.archive.source(gzip.recipe)));
    await this.queue(() => void (delivery.receiver = this.openReceiver(entry)));
    return {
      write: (bytes) => this.rebuild(cutter, bytes, delivery),
      end: async (recovery) => {
        // A recipe for no content at all has not been started yet.
        if (!recovery.damage) await this.rebuild(cutter, new Uint8Array(), delivery);
        await this.queue(() => this.conclude(recovery, delivery));
      },
    };
  }

  /** Delivers what is under way, but for the last `keep` steps. */
  async flush(keep = 0): Promise<void> {
    while (this.steps.length > keep) await this.steps.shift()?.();
  }

  private queue(step: () => Promise<void> | void): Promise<void> {
    this.steps.push(step);
    return this.flush(STEPS_PER_THREAD * this.job.threads);
  }

  private rebuild(cutter: WindowCutter, bytes: Uint8Array, delivery: Delivery): Promise<void> {
    return noteDamage(delivery, async () => {
      for (const task of cutter.cut(bytes)) {
        delivery.bytesLeft -= task.recipe.rebuiltBytes;
        if (delivery.bytesLeft < 0) throw damage('its gzip recipe makes it too long');
        const result = this.job.pool.run('rebuildGzip', task);
        // A failure is met when its turn comes.
        result.catch(() => undefined);
        await this.queue(() =>
          noteDamage(delivery, async () => {
            const rebuilt = await result;
            delivery.hash.update(rebuilt.bytes);
            delivery.recoveryMs += rebuilt.recoveryMs;
            await delivery.receiver?.write?.(rebuilt.bytes);
          }),
        );
      }
    });
  }

  private conclude({ entry, recoveryMs, damage: fault }: Recovery, delivery: Delivery): void {
    fault ??= delivery.damage;
    if (
      !fault &&
      (delivery.bytesLeft > 0 || delivery.hash.digest('hex') !== entry.content.sha256)
    ) {
      fault = damage('the SHA-256 of the rebuilt gzip file does not match');
    }
    delivery.receiver?.end({ entry, recoveryMs: recoveryMs + delivery.recoveryMs, damage: fault });
  }
}

/** Does the work unless the file is known to be damaged. Damage costs that file alone. */
async function noteDamage(delivery: Delivery, work: () => Promise<void>): Promise<void> {
  try {
    if (!delivery.damage) await work();
  } catch (error) {
    if (!isDamage(error)) throw error;
    delivery.damage ??= error;
  }
}
