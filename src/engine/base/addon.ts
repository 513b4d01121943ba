import { existsSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { PACKAGE_ROOT } from './package-root.js';

type InstructionSet = 'portable' | 'avx2' | 'avx512' | 'neon';

export interface InstructionSetFunctions {
  /** What this processor can run, slowest first. */
  instructionSets(): InstructionSet[];
  activeInstructionSet(): InstructionSet;
  /** Applies to every thread of the process. For tests and benchmarks. */
  useInstructionSet(name: InstructionSet): void;
}

export function builtFile(name: string): string {
  return join(PACKAGE_ROOT, 'build', 'Release', name);
}

function loadAddon(): unknown {
  const path = builtFile('coldframe.node');
  if (!existsSync(path)) {
    throw new Error(`The native codecs are not built: ${path} is missing. Run "npm run build".`);
  }
  try {
    return createRequire(path)(path);
  } catch (cause) {
    throw new Error(
      `The native codecs in ${path} cannot be loaded on this ${process.platform} ${process.arch} ` +
        `machine (${String(cause)}). Delete the build folder and run "npm run build".`,
      { cause },
    );
  }
}

let loaded: unknown;

/** The addon, loaded at first use. Each codec declares the functions that its binding exports. */
export function addon<Functions = InstructionSetFunctions>(): Functions {
  loaded ??= loadAddon();
  return loaded as Functions;
}
