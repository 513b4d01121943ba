// Puts the corpus's samples into containers with their own writers, and times those.
import { execFileSync } from 'node:child_process';
import { CORPUS } from './measure.js';

/** V is a CT volume and R an EEG recording. Commands get each file of a folder as "$1". */
const PRELUDE = `
import gzip, os, subprocess, sys, zlib
from pathlib import Path
import h5py, numcodecs, numpy as np, pydicom, scipy.io, tifffile, zarr
corpus = Path(sys.argv[1])
def files(folder): return sorted((corpus / folder).iterdir())
DICOM, TIFF, FASTA = map(files, ['ct/dicom-ct-chest-lidc0314', 'ct/tiff-mouse-brain', 'genome/s-aureus'])
slices = sorted(map(pydicom.dcmread, DICOM), key=lambda one: one.ImagePositionPatient[2])
V = np.stack([one.pixel_array for one in slices]).astype('<i2')
def edf(path):
    data = path.read_bytes()
    signals = int(data[252:256])
    counts = [int(data[256 + 216 * signals + 8 * at:][:8]) for at in range(signals)]
    records = np.frombuffer(data, '<i2', offset=256 * (signals + 1)).reshape(-1, sum(counts))
    return records[:, :sum(counts[:-1])].reshape(-1, signals - 1, counts[0]).swapaxes(1, 2).reshape(-1, signals - 1)
R = np.concatenate([edf(path) for path in files('eeg/edf-eegmat') if path.suffix == '.edf'])
def sh(command, *args, **options): subprocess.run(['sh', '-c', command, 'sh', *args], check=True, **options)
def each(sources, command):
    for source in sources: sh(command, source, source.name)
def h5(data, **options):
    with h5py.File('a.h5', 'w') as file: file.create_dataset('data', data=data, **options)
def nrrd(encoding): return f'NRRD0004\\ntype: short\\ndimension: 3\\nsizes: {V.shape[2]} {V.shape[1]} {V.shape[0]}\\nendian: little\\nencoding: {encoding}\\n\\n'.encode()
RAW = nrrd('raw') + V.tobytes()
def piped(command): sh(command + ' >a.nrrd.gz', input=RAW)
def seconds(): return sum(os.times()[:4])
`;

/** Runs each piece of Python in a new folder of its name. Returns the processor seconds of each. */
export function runWriters(folder: string, writers: Record<string, string>): Map<string, number> {
  const steps = Object.entries(writers).map(([name, code]) => {
    const own = JSON.stringify(name);
    return `os.mkdir(${own}); os.chdir(${own}); start = seconds()\n${code}\nprint(seconds() - start); os.chdir('..')`;
  });
  const script = [PRELUDE, ...steps].join('\n');
  const output = execFileSync('/usr/bin/python3', ['-W', 'ignore', '-c', script, CORPUS], {
    cwd: folder,
    encoding: 'utf8',
    stdio: 'pipe',
  });
  const seconds = output.trim().split('\n').map(Number);
  return new Map(Object.keys(writers).map((name, index) => [name, seconds[index] ?? NaN]));
}
