import { gzipSync } from 'node:zlib';
import { expect, test } from 'vitest';
import { planOf, session } from './session.js';

test("advice names the window's controls, and not the command line's flags", async () => {
  const { pack, lab } = session({ a: 'plain', 'a.gz': gzipSync('zipped') });
  await expect(pack(planOf(lab, { gzip: 'content' }))).rejects.toThrow(
    /^Where only the content of gzip files is kept, [^-]* keep such files exactly\.$/,
  );
  await pack();
  await expect(pack()).rejects.toThrow('already exists. Choose another name.');
});
