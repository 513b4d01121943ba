// A second decoder, written from docs/format.md alone. It prefers clarity to speed.
import { receive } from './receive.js';

process.exitCode = receive(process.argv.slice(2), console);
