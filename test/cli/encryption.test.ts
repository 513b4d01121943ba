import { execFileSync } from 'node:child_process';
import * as fs from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { CLI, coldframe } from '../support/cli.js';
import { PATIENT, confidentialLab } from '../support/keys.js';
import { needs } from '../support/platform.js';

/** Runs a command at a terminal, and types each answer once it has asked. */
const TYPIST = `
import json, os, pty, sys
answers, shown = json.loads(sys.argv[1]), b''
child, terminal = pty.fork()
if child == 0: os.execv(sys.argv[2], sys.argv[2:])
try:
    while more := os.read(terminal, 4096):
        shown += more
        if answers and shown.endswith(b': '): os.write(terminal, answers.pop(0).encode())
except OSError: pass
print(json.dumps([os.waitstatus_to_exitcode(os.waitpid(child, 0)[1]), shown.decode()]))`;

function atTerminal(answers: string[], args: string[]): [status: number, shown: string] {
  const command = ['-c', TYPIST, JSON.stringify(answers), process.execPath, CLI, ...args];
  return JSON.parse(String(execFileSync('python3', command)));
}

it('asks for a passphrase without showing it, and takes the same one from a pipe', async () => {
  needs('Unix tools');
  const { source, archive, top } = await confidentialLab();
  const packing = ['pack', source, '-o', archive, '--encrypt'];
  expect(atTerminal(['one\r', 'two\r'], packing)).toEqual([2, expect.stringContaining('differ')]);
  expect(atTerminal(['on\x03'], packing)).toEqual([1, expect.stringContaining('Cancelled')]);
  expect(fs.existsSync(archive)).toBe(false);
  const [status, shown] = atTerminal(['sésamx\x7fe\r', 'sésame\r'], packing);
  expect([status, shown.includes('sésam')]).toEqual([0, false]);
  expect(atTerminal(['wrong\r', 'sésame\r'], ['list', archive])).toEqual([
    0,
    expect.stringContaining(PATIENT),
  ]);
  const script = 'echo sésame | "$@" --passphrase-file /dev/stdin';
  const cat = [process.execPath, CLI, 'cat', archive, `${top}/${PATIENT}/notes.txt`];
  expect(String(execFileSync('sh', ['-c', script, 'sh', ...cat]))).toContain(PATIENT);
});

it('never waits for a passphrase in a script, and checks and mends without one', async () => {
  const { source, archive, folder, recipient, file } = await confidentialLab();
  expect(coldframe(['pack', source, '-o', archive, '--encrypt']).status).toBe(2);
  expect(coldframe(['pack', source, '-o', archive, '--recipient', recipient]).status).toBe(0);
  expect(coldframe(['verify', archive])).toMatchObject({
    status: 1,
    err: expect.stringContaining('--identity'),
  });
  for (const args of [
    ['verify', archive, '--stored-only'],
    ['repair', archive, '-o', join(folder, 'mended.cfa')],
  ]) {
    const { status, out } = coldframe(args);
    expect([status, out]).toEqual([0, expect.stringContaining('No file was decoded')]);
  }
  const { out, err } = coldframe(['list', archive, '--json', '--passphrase=sesame']);
  expect(out + err).not.toContain('sesame');
  const plain = join(folder, 'plain.cfa');
  coldframe(['pack', source, '-o', plain]);
  for (const command of [['find', 'empty'], ['verify']]) {
    const said = coldframe([...command, archive, plain, '--identity', file]).err;
    expect(said.trim()).toBe(`coldframe: Not encrypted: ${plain}`);
  }
  expect(coldframe(['keys', archive, '--identity', file]).out).toContain(recipient);
});
