import { isInstalled } from './compressors.js';
import { hasModules, writtenBy } from './chunk-filters.js';

export const hasLibtiff = isInstalled('tiffcp') && hasModules('tifffile');

/** An image's type in NumPy's words, its pixels' samples, its columns, and arguments for `tiffcp`. */
export type StripRequest = [type: string, components: number, columns: number, flags: string];

/** The one strip that libtiff makes of `data` for each request. */
export function libtiffStrips(data: Uint8Array, requests: StripRequest[]) {
  const code = `
import numpy, subprocess, tempfile, tifffile
chunks = {}
with tempfile.TemporaryDirectory() as folder:
    for index, (kind, components, columns, flags) in enumerate(${JSON.stringify(requests)}):
        image = numpy.frombuffer(data, kind).reshape(-1, columns, components)
        tifffile.imwrite(folder + '/a.tif', image if components > 1 else image[..., 0],
            photometric='rgb' if components > 1 else 'minisblack')
        subprocess.run(['tiffcp', '-r', str(len(image)), *flags.split(), 'a.tif', 'b.tif'], cwd=folder, check=True)
        with tifffile.TiffFile(folder + '/b.tif') as tiff:
            tiff.filehandle.seek(tiff.pages[0].dataoffsets[0])
            chunks[index] = tiff.filehandle.read(tiff.pages[0].databytecounts[0])`;
  return Object.values(writtenBy(code, data));
}
