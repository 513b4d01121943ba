"""Real readers of a mounted archive. `write DIR` makes their files, and `read DIR` prints what they find."""
import hashlib, json, mmap, os, sys
import h5py, nibabel, numpy as np, pydicom

command, folder = sys.argv[1:]
os.chdir(folder)


def write():
    random = np.random.default_rng(1)
    signal = random.integers(-20, 21, (120_000, 16)).cumsum(axis=0).astype('<i2')
    signal.tofile('run.eeg')
    channels = ''.join(f'Ch{number}=E{number},,0.5,µV\n' for number in range(1, 17))
    with open('run.vhdr', 'w', encoding='utf-8') as header:
        header.write(
            'Brain Vision Data Exchange Header File Version 1.0\n[Common Infos]\nCodepage=UTF-8\n'
            'DataFile=run.eeg\nMarkerFile=run.vmrk\nDataFormat=BINARY\nDataOrientation=MULTIPLEXED\n'
            'NumberOfChannels=16\nSamplingInterval=1000\n[Binary Infos]\nBinaryFormat=INT_16\n'
            f'[Channel Infos]\n{channels}')
    with open('run.vmrk', 'w') as markers:
        markers.write(
            'Brain Vision Data Exchange Marker File, Version 1.0\n[Common Infos]\nCodepage=UTF-8\n'
            'DataFile=run.eeg\n[Marker Infos]\nMk1=Stimulus,S  1,500,1,0\n')

    with h5py.File('session.nwb', 'w') as file:
        file.attrs.update(nwb_version='2.6.0', neurodata_type='NWBFile')
        series = file.create_group('acquisition/ElectricalSeries')
        series.attrs['neurodata_type'] = 'ElectricalSeries'
        series.create_dataset('data', data=signal[::-1], chunks=(4096, 8), compression='gzip')
        series.create_dataset('starting_time', data=0.0).attrs['rate'] = 1000.0

    volume = random.integers(-9, 10, (64, 64, 40)).cumsum(axis=0).astype('<i2')
    nibabel.save(nibabel.Nifti1Image(volume, np.eye(4)), 'plain.nii')
    nibabel.save(nibabel.Nifti1Image(volume + 1, np.eye(4)), 'zipped.nii.gz')


def read():
    import mne
    digest = lambda array: hashlib.sha256(np.ascontiguousarray(array).tobytes()).hexdigest()
    found = {}
    raw = mne.io.read_raw_brainvision('run.vhdr', verbose='error')
    found['MNE'] = [digest(raw.get_data(start=70_000, stop=71_000)), list(raw.annotations.description)]
    with h5py.File('session.nwb', 'r') as file:
        found['h5py'] = digest(file['acquisition/ElectricalSeries/data'][50_000:60_000, 3])
    image = pydicom.dcmread('slice.dcm')
    found['pydicom'] = [str(image.PatientName), image.pixel_array.tolist()]
    mapped = np.asanyarray(nibabel.load('plain.nii').dataobj)
    assert isinstance(mapped, np.memmap)
    found['nibabel'] = [digest(mapped[..., 7]), digest(nibabel.load('zipped.nii.gz').dataobj[..., 30])]
    with open('run.eeg', 'rb') as file:
        shared = mmap.mmap(file.fileno(), 0, mmap.MAP_SHARED, mmap.PROT_READ)
        found['mmap'] = hashlib.sha256(shared).hexdigest()
    print(json.dumps(found))


{'write': write, 'read': read}[command]()
