// Files that their format allows or its usual reader accepts, each beside a plain form of its samples.
// A recipe is Python that writes the folders `odd` and `bare`, and the values that a viewer must show.
import { hasModules } from './chunk-filters.js';
import { HAS_WRITERS } from './containers.js';

export const HAS_AWKWARD_WRITERS = HAS_WRITERS && hasModules('pydicom');

const HELPERS = String.raw`
import pydicom
U = (V.astype('i8') - V.min()) * 1000 // (int(V.max()) - int(V.min()))
S = (R.astype('i8') - R.min()) * 1000 // (int(R.max()) - int(R.min())) - 500
def save(folder, array):
    os.makedirs(folder, exist_ok=True); np.save(f'{folder}/a.npy', array)
def bare(array, shown=None):
    save('bare', array); os.makedirs('odd', exist_ok=True)
    put('shown', np.asarray(array if shown is None else shown, '<f4').tobytes())
def converted(counts, values): bare(counts.astype('i2'), values); save('odd', values)
def bits(array, width, order='big'):
    places = np.arange(width)[::-1] if order == 'big' else np.arange(width)
    return np.packbits((array[..., None] >> places & 1).reshape(*array.shape[:-1], -1).astype('u1'), -1, order)
def nifti(array, code, size=348, magic=b'n+1', depth=slices):
    header = bytearray(352); struct.pack_into('<i', header, 0, size); header[344:347] = magic
    struct.pack_into('<4h', header, 40, 3, side, side, depth); struct.pack_into('<2h', header, 70, code, 8 * array.itemsize)
    struct.pack_into('<f', header, 108, 352); put('odd/a.nii', header, array[:, ::-1].tobytes())
def tiff(pages, tags, listed=None):
    data, offsets = b''.join(pages), np.cumsum([8] + [len(page) for page in pages])
    out = bytearray(b'II*\0' + struct.pack('<I', 8 + len(data)) + data)
    listed = len(pages) if listed is None else listed
    for at in range(listed):
        own = {256: [side], 257: [side], 258: [16], 262: [1], 273: [offsets[at]], 279: [len(pages[at])], **tags}
        own = sorted((tag, values) for tag, values in own.items() if values)
        end = len(out) + 6 + 12 * len(own); extra = b''; out += struct.pack('<H', len(own))
        for tag, values in own:
            kind, count = (5, len(values) // 2) if tag == 33629 else (4, len(values))
            out += struct.pack('<HHII', tag, kind, count, values[0] if len(values) == 1 else end + len(extra))
            if len(values) > 1: extra += np.array(values, '<u4').tobytes()
        out += struct.pack('<I', end + len(extra) if at + 1 < listed else 0) + extra
    put('odd/a.tif', out)
def planes(array): return [one.tobytes() for one in array]
def dicom(pixels, width=16, big=False, **fields):
    file = pydicom.dcmread('../frames.dcm'); file.PixelData = pixels; file.PixelRepresentation = 0
    file.BitsAllocated = file.BitsStored = width; file.HighBit = width - 1
    for name, value in fields.items(): setattr(file, name, value)
    if big:
        file.file_meta.TransferSyntaxUID = pydicom.uid.ExplicitVRBigEndian
        file = pydicom.FileDataset('', {one.tag: one for one in file}, file.preamble, file.file_meta, False, False)
    file['PixelData'].VR = 'OW'; out = io.BytesIO(); file.save_as(out); return out.getvalue()
def bent_dicom(inserted):
    bare(U.astype('u2')); file = dicom(U.astype('<u2').tobytes()); at = file.index(b'\x28\0\x02\0US')
    put('odd/a.dcm', file[:at], inserted, file[at:])
def wfdb(number, data, counts):
    bare(counts.astype('i2')); put('odd/a.dat', data)
    put('odd/a.hea', f'a {counts.shape[1]} 250 {len(counts)}\n', *(f'a.dat {number} 1 10 0 {first}\n' for first in counts[0]))
def triples(): return np.pad(S.ravel() & 1023, (0, -S.size % 3)).reshape(-1, 3).T
def edf(version, width, gap=0):
    bare(S.astype('i2')); count = S.shape[1]
    field = lambda value, size, times=1: str(value).ljust(size) * times
    head = version.ljust(184) + field(256 * (count + 1) + gap, 52) + field(len(S) // 100, 8) + field(1, 8) + field(count, 4)
    head += field('', 104, count) + (field(-500, 8, count) + field(500, 8, count)) * 2 + field('', 80, count)
    records = S.reshape(-1, 100, count).transpose(0, 2, 1).astype('<i4', order='C').view('u1').reshape(-1, 4)[:, :width]
    put('odd/a.edf', head, field('100\0x', 8, count), ' ' * (32 * count + gap), records.tobytes())
def odd_h5(data, **options):
    with h5py.File('odd/a.h5', 'w') as file: file.create_dataset('data', data=data, track_times=False, **options)
def table(values, name='odd/a.txt', **options): bare(S.astype('i2')); np.savetxt(name, values, **options)
def mixed():
    bare(S.astype('i2')); fields = [('ok', '?'), ('x', '<i2', S.shape[1:]), ('name', 'S3'), ('count', '<u4')]
    records = np.zeros(len(S), np.dtype(fields, align=True)); records['x'], records['count'] = S, np.arange(len(S))
    return records
IMPLICIT_ITEM = b'\x21\0\x10\x10SQ\0\0\xff\xff\xff\xff\xfe\xff\0\xe0\xff\xff\xff\xff\x08\0\0\x01\x04\0\0\0ABCD\xfe\xff\x0d\xe0\0\0\0\0\xfe\xff\xdd\xe0\0\0\0\0'
GAINS = np.linspace(0.11, 0.93, S.shape[1])
`;

const packedTiff = (width: number) =>
  `P = U * (2 ** ${width} - 1) // 1000; bare(P.astype('u1' if ${width} <= 8 else 'u2')); tiff(planes(bits(P, ${width})), {258: [${width}]})`;

const VOLUMES = {
  'NIfTI of 64-bit integers': "bare(V); nifti(V.astype('<i8'), 1024)",
  'NIfTI with a wrong size and signature': "bare(V); nifti(V, 4, size=0, magic=b'ni1')",
  'NRRD of big-endian 64-bit integers':
    "bare(V); put('odd/a.nrrd', nrrd('raw').replace('short', 'long long').replace('little', 'big'), V.astype('>i8').tobytes())",
  'NRRD with a file for each slice': String.raw`bare(V); put('odd/a.nhdr', nrrd('raw')[:-1], f'data file: s%03d.bin {slices} 1 -1\n')
for at in range(slices): put(f'odd/s{slices - at:03}.bin', V[at].tobytes())`,
  'MetaImage with a list of files': String.raw`bare(V); names = [f'{chr(122 - at)}.bin' for at in range(slices)]
put('odd/a.mhd', mha('LIST').replace('True', 'False'), '\n'.join(names))
for name, one in zip(names, V): put(f'odd/{name}', one.tobytes())`,
  'whole numbers as half floats': "converted(U, U.astype('>f2'))",
  '64-bit integers with a wide step': 'converted(U, U * 10 ** 12 - 7)',
  'floats with a gain for each slice':
    "converted(U, (U * np.linspace(0.3, 7.7, slices)[:, None, None]).astype('f4'))",
  'doubles with a gain and a far offset': 'converted(U, U * 0.3 - 1024)',
  'doubles with a pure gain for each slice':
    'converted(U, U * np.arange(1, slices + 1)[:, None, None] * 0.1)',
  ...Object.fromEntries(
    [1, 4, 10, 12, 14].map((width) => [`TIFF of ${width} bits`, packedTiff(width)]),
  ),
  'TIFF of 12 bits with deflate':
    "bare(U.astype('u2')); tiff([zlib.compress(one) for one in planes(bits(U, 12))], {258: [12], 259: [8]})",
  'TIFF of 64-bit integers':
    "bare(V); tifffile.imwrite('odd/a.tif', V.astype('i8'), photometric='minisblack', compression='zlib')",
  'TIFF with no strip lengths':
    "bare(U.astype('u2')); tiff([zlib.compress(one) for one in planes(U.astype('<u2'))], {259: [8], 278: [0], 279: []})",
  'a MetaMorph stack':
    "bare(U.astype('u2')); tiff(planes(U.astype('<u2')), {33629: [1, 1] * slices}, listed=1)",
  'an ImageJ stack whose directories are cut off': String.raw`bare(U.astype('u2')); tiff(planes(U.astype('<u2')), {270: list(f'ImageJ=1\nimages={slices}\n'.encode())}, listed=3)`,
  "tifffile's truncated stack":
    "bare(V); tifffile.imwrite('odd/a.tif', V, photometric='minisblack', truncate=True)",
  'a compressed LSM stack':
    "bare(U.astype('u2')); tiff([zlib.compress(one) for one in planes(U.astype('<u2'))], {259: [8], 279: [2 * side * side], 34412: [1]})",
  'HDF5 with LZF': "bare(V); odd_h5(V, compression='lzf', shuffle=True, chunks=(2, side, side))",
  'HDF5 with N-bit': `bare(V); kind = h5py.h5t.STD_I32BE.copy(); kind.set_precision(17); kind.set_offset(3)
settings = h5py.h5p.create(h5py.h5p.DATASET_CREATE); settings.set_chunk((1, side, side)); settings.set_filter(5); settings.set_obj_track_times(False)
with h5py.File('odd/a.h5', 'w') as file: h5py.Dataset(h5py.h5d.create(file.id, b'data', kind, h5py.h5s.create_simple(V.shape), settings))[...] = V`,
  'DICOM of 1 bit':
    "P = U // 501; bare(P.astype('u1')); put('odd/a.dcm', dicom(bits(P.ravel(), 1, 'little').tobytes(), 1))",
  'DICOM of 12 bits':
    "bare(U.astype('u2')); put('odd/a.dcm', dicom(bits(U.ravel(), 12, 'little').tobytes(), 12))",
  'big-endian DICOM of bytes in words':
    "P = (U // 4).astype('u1'); bare(P); put('odd/a.dcm', dicom(P.ravel().view('u2').byteswap().tobytes(), 8, big=True))",
  'DICOM that counts one frame of many':
    "bare(U.astype('u2')); put('odd/a.dcm', dicom(U.astype('<u2').tobytes(), NumberOfFrames=1))",
  'DICOM behind another header':
    "bare(U.astype('u2')); put('odd/a.dcm', 'x' * 77, dicom(U.astype('<u2').tobytes()))",
  'DICOM slices in a multipart message': String.raw`bare(V)
parts = [(b'--a1\r\nContent-Type: application/dicom\r\n\r\n', open(f'../slices/{name}', 'rb').read(), b'\r\n') for name in sorted(os.listdir('../slices'))]
put('odd/a', *sum(parts, ()), '--a1--')`,
  'a gzipped NIfTI pair': `bare(V); nifti(V, 4, magic=b'ni1'); whole = open('odd/a.nii', 'rb').read(); os.remove('odd/a.nii')
put('odd/a.hdr.gz', gzip.compress(whole[:348], mtime=0)); put('odd/a.img.gz', gzip.compress(whole[352:], mtime=0))`,
  'DICOM with implicit items': 'bent_dicom(IMPLICIT_ITEM)',
  'DICOM with a wrong length': String.raw`bent_dicom(b'\x21\0\x10\x10LO\x0d\0ten  bytes')`,
  'DICOM with a series UID for each slice': `bare(V)
for name in os.listdir('../slices'):
    file = pydicom.dcmread(f'../slices/{name}'); file.SeriesInstanceUID = f'1.2.{name[:-4]}'; file.save_as(f'odd/{name}')`,
};

const RECORDINGS = {
  'a recording of 64-bit integers': 'converted(S, S)',
  'doubles with a gain and an offset': 'converted(S, S * 0.3 + 0.15)',
  'doubles that were divided': 'converted(S, (S - 24) / 200)',
  'doubles in volts, with a gain for each channel': 'converted(S, (S * GAINS + GAINS / 2) * 1e-6)',
  'singles with a gain for each channel':
    "converted(S, S.astype('f4') * GAINS.astype('f4') + np.float32(0.15))",
  'doubles with gaps': 'X = S * 0.3 + 0.15; X[100:140] = np.nan; X[7, 3] = -0.0; converted(S, X)',
  'records of like fields':
    "bare(S.astype('i2')); save('odd', S.astype('<i2').view([(f'c{at}', '<i2') for at in range(S.shape[1])]))",
  'HDF5 with scale-offset':
    "bare(S.astype('i2')); odd_h5(S.astype('>i2'), scaleoffset=0, fillvalue=S[0, 0], chunks=(500, S.shape[1]))",
  'HDF5 with scale-offset and every bit':
    "P = S.astype('i2'); P[5:7, 0] = -32768, 32767; bare(P); odd_h5(P, scaleoffset=0, chunks=(500, S.shape[1]))",
  'MATLAB 4':
    "bare(S.astype('i2')); scipy.io.savemat('odd/a.mat', {'val': S.T.astype('i2')}, format='4')",
  'WFDB format 8':
    "P = S // 8; wfdb(8, np.diff(P, axis=0, prepend=P[:1]).astype('i1').tobytes(), P)",
  'WFDB format 310':
    "a, b, c = triples(); wfdb(310, (a << 1 | (c & 31) << 11 | b << 17 | c >> 5 << 27).astype('<u4').tobytes(), S)",
  'WFDB format 311':
    "a, b, c = triples(); wfdb(311, (a | b << 10 | c << 20).astype('<u4').tobytes()[:(4 * S.size + 2) // 3], S)",
  'EDF with another version and 24-bit samples': "edf('1', 3)",
  'EDF with a longer header': "edf('0', 2, 256)",
  'a DICOM waveform': `bare(S.astype('i2')); file = pydicom.dcmread('../frames.dcm'); del file.PixelData; group = pydicom.Dataset()
group.NumberOfWaveformChannels, group.SamplingFrequency, group.WaveformBitsAllocated = S.shape[1], 500, 16
group.add_new('WaveformData', 'OW', S.astype('<i2').tobytes()); file.WaveformSequence = [group]; file.save_as('odd/a.dcm')`,
};

/** These have a model, but no view. */
export const UNSHOWN: Record<string, string> = {
  'NRRD as text': String.raw`bare(V); put('odd/a.nrrd', nrrd('ascii'), ''.join(f'{one} ' if at % 6 else f'{one}\n' for at, one in enumerate(V.ravel())))`,
  'MetaImage as text':
    "bare(V); put('odd/a.mha', mha('LOCAL').replace('CompressedData = True', 'BinaryData = False'), ' '.join(map(str, V.ravel())))",
  'BrainVision as aligned text': String.raw`table(S / 10, 'odd/a.dat', fmt='%8.1f', header='Fp1 Fp2', comments='')
put('odd/a.dat', open('odd/a.dat').read().replace('.', ',')); put('odd/a.vhdr', f'DataFile=a.dat\nDataFormat=ASCII\nNumberOfChannels={S.shape[1]}')`,
  'a table that trims its zeros': "table(S / 100 + 1000, fmt='%g', delimiter=',')",
  'a table with exponents': "table((S + 2000) * 1e-9, fmt='%.3e')",
  'records of mixed types': "save('odd', mixed())",
  'HDF5 of mixed records, deflated': "odd_h5(mixed(), compression='gzip')",
  'HDF5 of floats with scale-offset':
    "bare(S.astype('i2')); odd_h5(S / 100, scaleoffset=2, chunks=(500, S.shape[1]))",
};

export const AWKWARD: Record<string, string> = { ...VOLUMES, ...RECORDINGS };

/** The recipes as `writeContainers` takes them. */
export const AWKWARD_RECIPES = { helpers: HELPERS, ...AWKWARD, ...UNSHOWN };
