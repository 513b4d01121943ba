import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { join } from 'node:path';
import { expect, packedElsewhere, test } from './fixtures.js';

test('a request is validated, and can name only what the user picked', async ({ driver, lab }) => {
  const ask = (name: string, input: unknown) =>
    driver.page.evaluate(`coldframe.request(...${JSON.stringify([name, input])})`);
  const refused = { ok: false, failure: { kind: 'refused' } };
  const archive = packedElsewhere(join(lab, 'eeg'));

  expect(await ask('open', { archive })).toMatchObject(refused);
  await driver.open(archive);
  await driver.reach('archive');
  expect(await ask('open', { archive })).toMatchObject({ ok: true });

  const view = { archive, commit: 1, digest: '' };
  expect(await ask('report', { ...view, format: 'csv', output: archive })).toMatchObject(refused);
  expect(await ask('restore', { ...view, target: lab, force: true })).toMatchObject(refused);
  expect(await ask('open', { archive, commit: -1 })).toMatchObject(refused);
  expect(await ask('constructor', {})).toMatchObject(refused);
});

test('the page is sandboxed, and the app reaches no server', async ({ driver }) => {
  const { app, page } = driver;
  let connections = 0;
  const server = createServer((_request, response) => response.end()).on(
    'connection',
    () => connections++,
  );
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const url = `http://127.0.0.1:${(server.address() as AddressInfo).port}/`;

  expect(await page.evaluate('[typeof require, typeof process, Object.keys(coldframe)]')).toEqual([
    'undefined',
    'undefined',
    ['request', 'drop', 'listen'],
  ]);
  await expect(page.evaluate((address) => fetch(address), url)).rejects.toThrow('Failed to fetch');
  await expect(app.evaluate(({ net }, address) => net.fetch(address), url)).rejects.toThrow(
    'BLOCKED',
  );
  expect(await page.evaluate((address) => window.open(address), url)).toBeNull();
  const navigation = await app.evaluateHandle(({ BrowserWindow }) => {
    const seen = { prevented: false };
    const { webContents } = BrowserWindow.getAllWindows()[0]!;
    webContents.once('will-navigate', (event) => (seen.prevented = event.defaultPrevented));
    return seen;
  });
  await page.evaluate((address) => void (location.href = address), url);
  await expect.poll(() => navigation.evaluate((seen) => seen.prevented)).toBe(true);
  expect(await app.evaluate(({ session }) => session.defaultSession.isSpellCheckerEnabled())).toBe(
    false,
  );

  server.close();
  expect(connections).toBe(0);
  expect(driver.errors.splice(0).join()).toContain('Content Security Policy');
});
