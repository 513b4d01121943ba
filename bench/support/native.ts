import { execFileSync } from 'node:child_process';
import { join } from 'node:path';

/** Builds one of the benchmarks in native/, and returns its path. */
export function buildNativeBench(program: string, folder = 'build/bench'): string {
  execFileSync('cmake', ['-S', 'native', '-B', folder, '-DCMAKE_BUILD_TYPE=Release']);
  execFileSync('cmake', ['--build', folder, '--parallel', '2', '--target', program]);
  return join(folder, program);
}

/** Lets a benchmark print its table. */
export function runNativeBench(program: string, args: string[]): void {
  execFileSync(buildNativeBench(program), args, { stdio: 'inherit' });
}
