import * as fs from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { verify, withArchive } from '../../src/engine/index.js';
import { CODED_MODES } from '../../src/engine/modes.js';
import { CONTENT, MALFORMED, forge } from '../golden/malformed.js';
import { contentsOf } from '../golden/valid.js';
import { scratchFolder } from '../support/files.js';
import { inverted } from '../support/harm.js';
import { expectMended } from '../support/protected.js';
import { golden, restored } from './decoders.js';

const CONTENTS = JSON.parse(fs.readFileSync(golden('valid/contents.json'), 'utf8'));

describe.each(['engine', 'receiver'] as const)('the %s', (decoder) => {
  it.each(Object.keys(CONTENTS))('restores %s.cfa', async (name) => {
    const { target, problems } = await restored(decoder, golden(`valid/${name}.cfa`));
    expect(problems).toEqual([]);
    expect(contentsOf(target)).toEqual(CONTENTS[name]);
  });

  it('restores the archive that the malformed ones are made from', async () => {
    const archive = join(scratchFolder(), 'sound.cfa');
    fs.writeFileSync(archive, forge());
    const { target, problems } = await restored(decoder, archive);
    expect(problems).toEqual([]);
    expect(fs.readFileSync(join(target, 'a'))).toEqual(CONTENT);
  });

  it.each(Object.keys(MALFORMED))('refuses %s.cfa', async (name) => {
    const { around, target, problems } = await restored(decoder, golden(`malformed/${name}.cfa`));
    expect(problems.join('\n')).toMatch(MALFORMED[name]![0]);
    expect(fs.readdirSync(around).filter((entry) => entry !== 'target')).toEqual([]);
    expect(fs.existsSync(join(target, 'a'))).toBe(false);
  });
});

describe('the golden archives', () => {
  it.each(CODED_MODES)('include frames in the mode %s', async (mode) => {
    const modes = await withArchive(golden(`valid/${mode}.cfa`), {}, ({ frames }) =>
      Array.from(frames.offsets, (_, number) => frames.parse(number).mode),
    );
    expect(modes).toContain(mode);
  });

  it.each(['parity', 'commits'])('keep their repair data: %s.cfa', async (name) => {
    const archive = join(scratchFolder(), 'copy.cfa');
    fs.copyFileSync(golden(`valid/${name}.cfa`), archive);
    const { ok, protection } = await verify(archive, { threads: 1 });
    expect(ok).toBe(true);
    await expectMended(archive, inverted(1000, protection.survivesBytes));
  });
});
