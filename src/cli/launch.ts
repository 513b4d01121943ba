#!/usr/bin/env node
// Compiling the command line takes longer than starting Node, so the build keeps V8's bytecode
// beside it. Another platform or version of Node compiles the source.
import { existsSync, readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { Script } from 'node:vm';
import { BYTECODE_NAME } from './bytecode-name.js';

type Program = (require: NodeJS.Require, folder: string) => void;

const filename = join(import.meta.dirname, 'cli.program.js');
const bytecode = join(import.meta.dirname, BYTECODE_NAME);
const cachedData = existsSync(bytecode) ? readFileSync(bytecode) : undefined;
const script = new Script(readFileSync(filename, 'utf8'), { filename, cachedData });
(script.runInThisContext() as Program)(createRequire(filename), import.meta.dirname);
