// A second decoder, written from docs/format.md alone. It prefers clarity to speed.
import { unlockAndReceive } from './receive.js';

// The console ignores errors, and half a listing would pass for all. A reader may stop early.
process.stdout.on('error', ({ code, message }: NodeJS.ErrnoException) => {
  if (code === 'EPIPE') return;
  if (process.exitCode !== 1) console.error(`Cannot write to standard output: ${message}`);
  process.exitCode = 1;
});

void unlockAndReceive(process.argv.slice(2), console).then((code) => (process.exitCode ??= code));
