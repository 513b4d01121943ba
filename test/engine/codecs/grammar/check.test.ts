import { join } from 'node:path';
import { describe, expect, it, onTestFinished, vi } from 'vitest';
import { BlockBuilder } from '../../../../src/engine/codecs/grammar/block-builder.js';
import type { BlockResult } from '../../../../src/engine/codecs/grammar/blocks.js';
import { Builders } from '../../../../src/engine/codecs/grammar/builder-threads.js';
import type { CopyTable } from '../../../../src/engine/codecs/grammar/copy-table.js';
import { grammarAddon } from '../../../../src/engine/codecs/grammar/native.js';
import { pack } from '../../../../src/engine/index.js';
import { scratchFolder, writeTree } from '../../../support/files.js';
import {
  MIB,
  expectRestored,
  filesOf,
  lineage,
  randomBases,
  record,
} from '../../../support/genomes.js';

describe("a builder's check", () => {
  function codeWith(fault: (source: Buffer, table: CopyTable) => void) {
    const collection = grammarAddon().openCollection(64 * MIB);
    onTestFinished(() => grammarAddon().closeCollection(collection));
    const bytes = Buffer.from(record('a', randomBases(5000)));
    const coder = new BlockBuilder(collection, MIB, (_turn, commit) => {
      const table = commit();
      fault(bytes, table as CopyTable);
      return table;
    });
    return coder.code({ turn: 0, bytes, isFasta: true, cuts: [bytes.length] });
  }

  it('passes a sound block', () => {
    expect(codeWith(() => undefined)).toHaveProperty('textFrame');
  });

  it('fails a text that is not the source', () => {
    expect(codeWith((source) => void (source[99]! ^= 2))).toEqual({
      failure: 'it decoded to other bytes',
    });
  });

  it('fails a table that is not the one that the text was read through', () => {
    expect(codeWith((_source, table) => void (table.newBytes[99]! ^= 2))).toEqual({
      failure: 'its table decoded to other bytes',
    });
  });
});

describe('a block that fails', () => {
  const FAULTS: Record<string, (result: BlockResult) => BlockResult> = {
    'its check': () => ({ failure: 'injected' }),
    'on its way to the archive': (result) => {
      if ('textFrame' in result) result.textFrame.bytes[result.textFrame.bytes.length - 20]! ^= 1;
      return result;
    },
  };

  it.each(Object.entries(FAULTS))(
    '%s falls back loudly, with those that copy it',
    async (_, fault) => {
      const { code } = Builders.prototype;
      const spy = vi.spyOn(Builders.prototype, 'code');
      onTestFinished(() => spy.mockRestore());
      spy.mockImplementation(async function (this: Builders, block) {
        const result = await code.call(this, block);
        return block.turn === 0 ? fault(result) : result;
      });

      const texts = lineage(8, 200_000).map((bases) => record('s', bases));
      const source = writeTree(join(scratchFolder(), 'in'), filesOf(texts));
      const archive = `${source}.cfa`;
      const { entries } = await pack([source], archive, { memory: 128 * MIB });
      await expectRestored(archive, source);
      const files = entries.filter(({ type }) => type === 'file');
      expect(files[0]!.mode).toBe('zstd');
      expect(files.at(-1)!.mode).toBe('grammar');
      for (const { mode, warnings } of files) {
        expect(warnings).toEqual(mode === 'zstd' ? [expect.stringContaining('FAILED')] : []);
      }
    },
  );
});
