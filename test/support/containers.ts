// The same samples in many containers, each made by a real writer where Debian has one.
import { execFileSync } from 'node:child_process';
import * as fs from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { discs, signal } from '../golden/samples.js';
import { hasModules } from './chunk-filters.js';
import { isInstalled } from './compressors.js';
import { bytesOf, smallDicom } from './format-files.js';

export const HAS_WRITERS =
  hasModules('h5py', 'zarr', 'scipy', 'tifffile') &&
  ['dcmcjpeg', 'tiffcp', 'zip'].every(isInstalled);

export interface Sizes {
  side: number;
  slices: number;
  samples: number;
  channels: number;
}

/** No size is a multiple of a chunk's. */
export const SIZES: Sizes = { side: 72, slices: 10, samples: 5000, channels: 10 };

export function samplesOf({ side, slices, samples, channels }: Sizes) {
  return {
    volume: Int16Array.from(discs(side, slices, 8)),
    recording: Int16Array.from(signal(samples, channels, 4)),
  };
}

const PRELUDE = `
import gzip, io, json, os, struct, subprocess, sys, zlib
import h5py, numcodecs, numpy as np, scipy.io, tifffile, zarr
sizes = json.loads(sys.argv[1])
side, slices = sizes['side'], sizes['slices']
V = np.fromfile('volume.raw', '<i2').reshape(slices, side, side)
R = np.fromfile('recording.raw', '<i2').reshape(-1, sizes['channels'])
def sh(command): subprocess.run(command, shell=True, check=True, capture_output=True)
def put(name, *parts):
    os.makedirs(os.path.dirname(name) or '.', exist_ok=True)
    open(name, 'wb').write(b''.join(p.encode() if isinstance(p, str) else bytes(p) for p in parts))
def each(command):
    for name in os.listdir('../slices'): sh(f'{command} ../slices/{name} {name}')
def h5(data, libver=None, **options):
    with h5py.File('a.h5', 'w', libver=libver) as file: file.create_dataset('a/data', data=data, track_times=False, **options)
def plain_tiff(options):
    tifffile.imwrite('plain', V, photometric='minisblack'); sh(f'tiffcp {options} plain a.tif && rm plain')
def nrrd(encoding): return f'NRRD0004\\ntype: short\\ndimension: 3\\nsizes: {side} {side} {slices}\\nendian: little\\nencoding: {encoding}\\n\\n'
def mha(data): return f'ObjectType = Image\\nNDims = 3\\nCompressedData = True\\nDimSize = {side} {side} {slices}\\nElementType = MET_SHORT\\nElementDataFile = {data}\\n'
def tiles(array, sizes):
    padded = np.pad(array, [(0, -size % step) for size, step in zip(array.shape, sizes)])
    for place in np.ndindex(*(size // step for size, step in zip(padded.shape, sizes))):
        yield place, padded[tuple(slice(at * step, (at + 1) * step) for at, step in zip(place, sizes))]
def crc32c(data):
    crc = 0xffffffff
    for byte in data:
        crc ^= byte
        for _ in range(8): crc = crc >> 1 ^ 0x82f63b78 * (crc & 1)
    return data + struct.pack('<I', crc ^ 0xffffffff)
def zarr3(array, sizes, codecs, encode):
    put('a.zarr/zarr.json', json.dumps(dict(zarr_format=3, node_type='array', shape=array.shape, data_type='int16', fill_value=0, attributes=dict(gain=np.nan), codecs=codecs,
        chunk_grid=dict(name='regular', configuration=dict(chunk_shape=sizes)), chunk_key_encoding=dict(name='default'))))
    for place, tile in tiles(array, sizes): put('a.zarr/c/' + '/'.join(map(str, place)), encode(tile))
def codec(name, **configuration): return dict(name=name, configuration=configuration)
def shard(tile):
    chunks = [gzip.compress(one.tobytes(), 5, mtime=0) for _, one in tiles(tile, (4, 16, 16))]
    starts = np.cumsum([0] + [len(one) for one in chunks])
    return b''.join(chunks) + crc32c(np.array([(at, len(one)) for at, one in zip(starts, chunks)], '<u8').tobytes())
LITTLE = codec('bytes', endian='little')
`;

type Recipes = Record<string, string>;

const VOLUMES: Recipes = {
  'DICOM, lossless JPEG': "each('dcmcjpeg +e1')",
  'DICOM, lossless JPEG in fragments': "each('dcmcjpeg +el +sv 7 +fs 1 -ot')",
  'DICOM, JPEG-LS': "each('dcmcjpls')",
  'DICOM, RLE': "each('dcmcrle')",
  'DICOM, deflated': "each('dcmconv +td')",
  'DICOM, frames in fragments with a table': "sh('dcmcjpeg +el +fs 1 ../frames.dcm a.dcm')",
  'DICOM, frames in fragments without one': "sh('dcmcjpls +fs 1 -ot ../frames.dcm a.dcm')",
  'DICOM, frames of RLE': "sh('dcmcrle ../frames.dcm a.dcm')",
  'TIFF, LZW with a predictor': "plain_tiff('-c lzw:2 -r 20')",
  'TIFF, big-endian PackBits': "plain_tiff('-B -c packbits')",
  'BigTIFF, deflated tiles': "plain_tiff('-8 -c zip:2 -t -w 32 -l 32')",
  'TIFF, big-endian tiles': "plain_tiff('-B -c lzw -t -w 48 -l 48')",
  'TIFF, lowest bits first': "plain_tiff('-f lsb2msb -c lzw')",
  'TIFF, tiles with depth':
    "tifffile.imwrite('a.tif', V, photometric='minisblack', volumetric=True, tile=(4, 32, 32), compression='zlib')",
  'TIFF, plain tiles': "plain_tiff('-t -w 16 -l 48')",
  'HDF5, a volume': "h5(V, chunks=(4, 32, 32), compression='gzip')",
  'HDF5, the latest index':
    "h5(V, 'latest', chunks=(3, 50, 20), maxshape=(None, side, side), compression='gzip', shuffle=True, fletcher32=True)",
  'HDF5, padded with a fill value': "h5(V, chunks=(4, 32, 32), compression='gzip', fillvalue=7)",
  'Zarr 2, Blosc with bit shuffle':
    "zarr.array(V, chunks=(4, 32, 32), compressor=numcodecs.Blosc('lz4', 5, 2), store='a.zarr')",
  'Zarr 2, nested gzip':
    "zarr.array(V, chunks=(5, 40, 40), compressor=numcodecs.GZip(), store=zarr.NestedDirectoryStore('a.zarr'))",
  'Zarr 2, Blosc with zlib':
    "zarr.array(V, chunks=(5, 72, 72), compressor=numcodecs.Blosc('zlib', 4, 1), store='a.zarr')",
  'Zarr 2, LZ4': "zarr.array(V, chunks=(5, 72, 72), compressor=numcodecs.LZ4(), store='a.zarr')",
  'HDF5, the LZ4 plugin': `
with h5py.File('a.h5', 'w') as file:
    data = file.create_dataset('data', V.shape, V.dtype, chunks=(2, side, side), compression=32004, allow_unknown_filter=True, track_times=False)
    for (at, _, _), tile in tiles(V, data.chunks):
        block = numcodecs.LZ4().encode(tile)[4:]
        block = block if len(block) < tile.nbytes else tile.tobytes()
        data.id.write_direct_chunk((2 * at, 0, 0), struct.pack('>QII', tile.nbytes, tile.nbytes, len(block)) + block)`,
  'Zarr 2, in a zip':
    "store = zarr.ZipStore('a.zip'); zarr.array(V, chunks=(4, 32, 32), compressor=numcodecs.Zlib(3), store=store); store.close()",
  'Zarr 3, shards':
    "zarr3(V, (8, 48, 48), [codec('sharding_indexed', chunk_shape=(4, 16, 16), codecs=[LITTLE, codec('gzip')], index_codecs=[LITTLE, 'crc32c'])], shard)",
  'NRRD, gzip': "put('a.nrrd', nrrd('gzip'), gzip.compress(V.tobytes(), mtime=0))",
  'MetaImage, zlib': "put('a.mha', mha('LOCAL'), zlib.compress(V.tobytes()))",
  'MetaImage, detached zlib':
    "put('a.mhd', mha('a.zraw')); put('a.zraw', zlib.compress(V.tobytes()))",
  MGZ: "put('a.mgz', gzip.compress(struct.pack('>7i', 1, side, side, slices, 1, 4, 0).ljust(284, b'\\0') + V.astype('>i2').tobytes(), mtime=0))",
  'zip, slices out of order':
    'sh(\'cd ../slices && zip -X "$OLDPWD/a.zip" $(ls | rev | sort | rev)\')',
  'zip, streamed': 'sh(\'cd ../slices && zip - * | cat >"$OLDPWD/a.zip"\')',
  Zip64: 'sh(\'cd ../slices && zip -fz "$OLDPWD/a.zip" *\')',
  'tar, slices out of order': "sh('tar -cf a.tar -C ../slices $(ls ../slices | rev | sort | rev)')",
  'tar.gz of JPEG-LS':
    "each('dcmcjpls'); sh('tar --format=pax -czf a.tar.gz *.dcm --remove-files')",
  'zip of a gzipped NRRD':
    "put('a.nrrd.gz', gzip.compress(nrrd('raw').encode() + V.tobytes(), mtime=0)); sh('zip -m a.zip a.nrrd.gz')",
  'tar.gz of a zip of deflated DICOM':
    "each('dcmconv +td'); sh('zip -m a.zip *.dcm && tar -czf a.tar.gz a.zip --remove-files')",
};

const RECORDINGS: Recipes = {
  'HDF5, contiguous': 'h5(R)',
  'HDF5, a chunk for each channel':
    "h5(R, chunks=(1500, 1), compression='gzip', compression_opts=1)",
  'HDF5, channels first': "h5(R.T, chunks=(4, 2048), compression='gzip', shuffle=True)",
  'Zarr 2, raw in Fortran order':
    "zarr.array(R.T, chunks=(10, 2000), order='F', compressor=None, store='a.zarr')",
  'Zarr 2, delta':
    "zarr.array(R, chunks=(2000, 10), filters=[numcodecs.Delta('<i2')], store='a.zarr')",
  'Zarr 3, transposed and big-endian':
    "zarr3(R, (2048, 4), [codec('transpose', order=[1, 0]), codec('bytes', endian='big'), 'crc32c'], lambda tile: crc32c(tile.T.astype('>i2').tobytes()))",
  'npy, in Fortran order': "np.save('a.npy', np.asfortranarray(R))",
  npz: "np.savez_compressed('a.npz', data=R, notes=np.arange(9))",
  'MATLAB 5': "scipy.io.savemat('a.mat', dict(rate=100, data=R.T))",
  'MATLAB 7, in a structure':
    "scipy.io.savemat('a.mat', dict(run=dict(name='a', data=R.T)), do_compression=True)",
  'EEGLAB, in one file':
    "scipy.io.savemat('a.set', dict(EEG=dict(srate=250., nbchan=10., data=R.T)), do_compression=True)",
};

export const CONTAINERS = { volume: VOLUMES, recording: RECORDINGS };

/** Runs Python that has the samples as V and R, with each recipe in a folder of its name. */
export function writeContainers(folder: string, recipes: Recipes, sizes = SIZES) {
  const { volume, recording } = samplesOf(sizes);
  const { side, slices } = sizes;
  const dicom = (pixels: Int16Array, slice: number, frames: number) =>
    smallDicom([
      [0x0008_0016, 'UI', '1.2.840.10008.5.1.4.1.1.2'],
      [0x0008_0018, 'UI', `1.2.3.${slice}`],
      [0x0020_0032, 'DS', `0\\0\\${slice}`],
      [0x0028_0002, 'US', 1],
      [0x0028_0004, 'CS', 'MONOCHROME2'],
      [0x0028_0008, 'IS', String(frames)],
      [0x0028_0010, 'US', side],
      [0x0028_0011, 'US', side],
      [0x0028_0101, 'US', 16],
      [0x0028_0102, 'US', 15],
      [0x0028_1052, 'DS', '0'],
      [0x0028_1053, 'DS', '1'],
      [0x7fe0_0010, 'OW', bytesOf(pixels)],
    ]);
  fs.mkdirSync(join(folder, 'slices'), { recursive: true });
  for (let slice = 0; slice < slices; slice++) {
    const pixels = volume.slice(slice * side * side, (slice + 1) * side * side);
    fs.writeFileSync(join(folder, `slices/${(slice * 7) % slices}.dcm`), dicom(pixels, slice, 1));
  }
  fs.writeFileSync(join(folder, 'frames.dcm'), dicom(volume, 0, slices));
  fs.writeFileSync(join(folder, 'volume.raw'), bytesOf(volume));
  fs.writeFileSync(join(folder, 'recording.raw'), bytesOf(recording));
  const steps = Object.entries(recipes).map(
    ([name, code]) =>
      `os.mkdir(${JSON.stringify(name)}); os.chdir(${JSON.stringify(name)})\n${code}\nos.chdir('..')`,
  );
  const script = [PRELUDE, ...steps].join('\n');
  execFileSync('/usr/bin/python3', ['-W', 'ignore', '-c', script, JSON.stringify(sizes)], {
    cwd: folder,
  });
  return folder;
}

/** The files that some recipes write, each in a folder of its recipe's name. */
export function containerFiles(recipes: Recipes, sizes = SIZES) {
  const folder = writeContainers(fs.mkdtempSync(join(tmpdir(), 'coldframe-')), recipes, sizes);
  const paths = Object.keys(recipes).flatMap((name) =>
    fs
      .readdirSync(join(folder, name), { recursive: true, encoding: 'utf8' })
      .map((path) => join(name, path))
      .filter((path) => fs.statSync(join(folder, path)).isFile())
      .sort(),
  );
  const files = paths.map((path) => [path, fs.readFileSync(join(folder, path))] as const);
  fs.rmSync(folder, { recursive: true });
  return Object.fromEntries(files);
}
