import { dicomFile, SYNTHETIC_UID } from './dicom-file.js';
import { chestSlices, PHANTOM } from './phantom.js';

const CT_IMAGE_STORAGE = '1.2.840.10008.5.1.4.1.1.2';
const INTERCEPT = -1024;

function storedPixels(hounsfield: Int16Array): Uint8Array {
  const pixels = new DataView(new ArrayBuffer(hounsfield.byteLength));
  hounsfield.forEach((value, at) => pixels.setUint16(2 * at, Math.max(0, value - INTERCEPT), true));
  return new Uint8Array(pixels.buffer);
}

/** The files of a DICOM series of the chest phantom. */
export function syntheticCt(seed: number): Buffer[] {
  const { side, pixelMm, sliceMm } = PHANTOM;
  const corner = (-side * pixelMm) / 2;
  return Array.from(chestSlices(seed), (slice, index) =>
    dicomFile(
      [
        [0x0008_0008, 'CS', 'DERIVED\\SECONDARY\\AXIAL'],
        [0x0008_0016, 'UI', CT_IMAGE_STORAGE],
        [0x0008_0018, 'UI', `${SYNTHETIC_UID}.3.${index + 1}`],
        [0x0008_0060, 'CS', 'CT'],
        [0x0008_103e, 'LO', 'Synthetic chest phantom'],
        [0x0010_0010, 'PN', 'Synthetic^Phantom'],
        [0x0010_0020, 'LO', 'SYNTHETIC'],
        [0x0018_0050, 'DS', `${sliceMm}`],
        [0x0020_000d, 'UI', `${SYNTHETIC_UID}.1`],
        [0x0020_000e, 'UI', `${SYNTHETIC_UID}.2`],
        [0x0020_0013, 'IS', `${index + 1}`],
        [0x0020_0032, 'DS', `${corner}\\${corner}\\${-index * sliceMm}`],
        [0x0020_0037, 'DS', '1\\0\\0\\0\\1\\0'],
        [0x0028_0002, 'US', 1],
        [0x0028_0004, 'CS', 'MONOCHROME2'],
        [0x0028_0010, 'US', side],
        [0x0028_0011, 'US', side],
        [0x0028_0030, 'DS', `${pixelMm}\\${pixelMm}`],
        [0x0028_0100, 'US', 16],
        [0x0028_0101, 'US', 12],
        [0x0028_0102, 'US', 11],
        [0x0028_0103, 'US', 0],
        [0x0028_1050, 'DS', '-300'],
        [0x0028_1051, 'DS', '1500'],
        [0x0028_1052, 'DS', `${INTERCEPT}`],
        [0x0028_1053, 'DS', '1'],
        [0x7fe0_0010, 'OW', storedPixels(slice)],
      ],
      'explicit',
    ),
  );
}
