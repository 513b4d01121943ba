import { onTestFinished, vi } from 'vitest';
import { BlockQueue } from '../../src/engine/pipeline/gpu/block-queue.js';
import type { Cards } from '../../src/engine/pipeline/gpu/cards.js';
import { Dispatcher } from '../../src/engine/pipeline/gpu/dispatcher.js';

/**
 * A test's job would be over long before an emulated card had started. This makes `--device auto`
 * wait for that, and with `waitsForBlocks` for each block too.
 */
export function waitForCards(waitsForBlocks: boolean) {
  const { prepare } = Dispatcher.prototype;
  const spy = vi.spyOn(Dispatcher.prototype, 'prepare').mockImplementation(function (
    this: unknown,
  ) {
    const inner = this as { options: { device?: string }; queue: BlockQueue; startCards(): Cards };
    if ((inner.options.device ?? 'auto') !== 'auto') return prepare.call(this);
    inner.queue = new BlockQueue(2, waitsForBlocks);
    return inner.startCards().started();
  });
  onTestFinished(() => spy.mockRestore());
}
