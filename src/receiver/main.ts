// A second decoder, written from docs/format.md alone. It prefers clarity to speed.
import { unlockAndReceive } from './receive.js';

void unlockAndReceive(process.argv.slice(2), console).then((code) => (process.exitCode = code));
