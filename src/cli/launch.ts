#!/usr/bin/env node
// Compiling the command line takes longer than starting Node, so the build keeps V8's bytecode
// beside it. Another version of V8 refuses that, and compiles the source.
import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { Script } from 'node:vm';

type Program = (require: NodeJS.Require, folder: string) => void;

const filename = join(import.meta.dirname, 'cli.program.js');
const cachedData = readFileSync(join(import.meta.dirname, 'cli.bytecode'));
const script = new Script(readFileSync(filename, 'utf8'), { filename, cachedData });
(script.runInThisContext() as Program)(createRequire(filename), import.meta.dirname);
