// An installed package compiles its addon now. A checkout does so when it is built, started or tested.
import { existsSync } from 'node:fs';
import { npm } from './setup.js';

if (!existsSync('src')) npm('run', '--silent', 'build:native');
