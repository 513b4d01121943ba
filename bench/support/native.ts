import { execFileSync } from 'node:child_process';
import { join } from 'node:path';

const BUILD = 'build/bench';

/** Builds one of the benchmarks in native/ and lets it print its table. */
export function runNativeBench(program: string, args: string[]): void {
  execFileSync('cmake', ['-S', 'native', '-B', BUILD, '-DCMAKE_BUILD_TYPE=Release']);
  execFileSync('cmake', ['--build', BUILD, '--parallel', '2', '--target', program]);
  execFileSync(join(BUILD, program), args, { stdio: 'inherit' });
}
