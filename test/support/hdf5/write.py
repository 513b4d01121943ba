"""Writes the tests' HDF5 files into a folder: those named after it, or all of them."""
import ctypes
import os
import sys
import zlib

import h5py
import numpy as np
from h5py import h5d, h5f, h5p, h5s, h5t

# For the settings that h5py has no call for.
library = ctypes.CDLL(h5p.__file__)
GZIP = {"compression": "gzip"}


def call(function, settings, *values):
    assert getattr(library, function)(ctypes.c_int64(settings.id), *values) >= 0


def create(name, latest=False, sizes=(8, 8), user_block=0, shared=False, small_nodes=False):
    creation, access = h5p.create(h5p.FILE_CREATE), h5p.create(h5p.FILE_ACCESS)
    creation.set_sizes(*sizes)
    creation.set_userblock(user_block)
    creation.set_obj_track_times(False)
    if shared:
        call("H5Pset_shared_mesg_nindexes", creation, 2)
        call("H5Pset_shared_mesg_index", creation, 0, 1 << 1 | 1 << 3, 1)
        call("H5Pset_shared_mesg_index", creation, 1, 1 << 11 | 1 << 12, 1)
    if small_nodes:
        call("H5Pset_istore_k", creation, 2)
        call("H5Pset_sym_k", creation, 2, 7)
    access.set_libver_bounds(h5f.LIBVER_LATEST if latest else h5f.LIBVER_EARLIEST, h5f.LIBVER_LATEST)
    return h5py.File(h5f.create(name.encode(), h5f.ACC_TRUNC, creation, access))


def ramp(*shape):
    return np.arange(np.prod(shape), dtype="<i2").reshape(shape)


def with_settings(file, name, data, settings, limits=None):
    space = h5s.create_simple(data.shape, limits)
    settings.set_obj_track_times(False)
    dataset = h5d.create(file.id, name.encode(), h5t.py_create(data.dtype), space, settings)
    dataset.write(h5s.ALL, h5s.ALL, data)


def chunked(*sizes):
    settings = h5p.create(h5p.DATASET_CREATE)
    settings.set_chunk(sizes)
    return settings


def every_index(file):
    data = ramp(7, 10, 5)
    file["contiguous"] = data
    file["scalar"] = 1.5
    for suffix, options in {"": {}, " gzip": GZIP}.items():
        file.create_dataset("single" + suffix, data=data, chunks=data.shape, **options)
        for name, limits in {
            "fixed": None,
            "fixed with room": (9, 20, 11),
            "grows first": (None, 14, 5),
            "grows second": (12, None, 8),
            "grows last": (7, 10, None),
            "grows twice": (None, None, 5),
        }.items():
            file.create_dataset(name + suffix, data=data, chunks=(3, 4, 3), maxshape=limits, **options)
    early = chunked(3, 4, 3)
    early.set_alloc_time(h5d.ALLOC_TIME_EARLY)
    with_settings(file, "implicit", data, early)
    masked = file.create_dataset("masked", (12,), "<i2", chunks=(4,), shuffle=True, **GZIP)
    masked.id.write_direct_chunk((0,), zlib.compress(ramp(4).tobytes()), 1)
    masked.id.write_direct_chunk((8,), ramp(4).tobytes(), 3)
    file.create_dataset("shrunk", data=data, chunks=(3, 4, 3), maxshape=(None, 10, 5)).resize((4, 5, 5))

    file.create_dataset("never written", (5,), "<i2")
    file.create_dataset("no chunks", (5,), "<i2", chunks=(2,))
    compact = h5p.create(h5p.DATASET_CREATE)
    compact.set_layout(h5d.COMPACT)
    with_settings(file, "compact", ramp(4), compact)

    file["pair"] = np.dtype([("real", ">f4"), ("imag", ">f4")])
    group = file.create_group("outer/inner", track_order=True)
    for number in range(10):
        group.create_dataset(f"é{number}", (3,), file["pair"])[0] = (number, 1)
    group["root"] = file["/"]
    group["soft"] = h5py.SoftLink("/fixed")
    group["external"] = h5py.ExternalLink("absent.h5", "/data")


def large(file):
    """Deep trees, paged arrays, and a heap with tables within tables."""
    for name, shape, limits, places in [
        ("paged", (5000,), None, [0, 1023, 3000, 4999]),
        ("super blocks", (150_000,), (None,), [0, 3, 4, 250, 9000, 131_100, 134_200, 149_999]),
    ]:
        dataset = file.create_dataset(name, shape, "<i2", chunks=(1,), maxshape=limits, **GZIP)
        for place in places:
            dataset[place] = place % 1000
    file.create_dataset("tree", data=ramp(30, 20), chunks=(1, 1), maxshape=(None, None))
    for number in range(1300):
        file[f"many/{number}" + "x" * 450] = [number]
    file["many/" + "y" * 5000] = [1]


def options(file):
    edges = chunked(4, 4)
    edges.set_shuffle()
    edges.set_deflate(4)
    call("H5Pset_chunk_opts", edges, 2)
    with_settings(file, "edges", ramp(8, 10), edges)
    early = chunked(2, 2)
    early.set_alloc_time(h5d.ALLOC_TIME_EARLY)
    with_settings(file, "implicit with room", ramp(4, 4), early, (6, 8))
    file.create_dataset("three", data=ramp(9).astype("f8"), shuffle=True, fletcher32=True, **GZIP)
    file.create_dataset("lzf", data=ramp(90), compression="lzf")
    for number in [32001, 32004, 32015, 40000]:
        settings = chunked(4)
        settings.set_filter(number, h5py.h5z.FLAG_OPTIONAL, (1, 2, 3))
        dataset = h5d.create(file.id, b"%d" % number, h5t.STD_U8LE, h5s.create_simple((4,)), settings)
        dataset.write_direct_chunk((0,), b"stored")


def types(file):
    colour = h5py.enum_dtype({"red": 0, "a longer name": 1}, ">u2")
    for name, dtype in {
        **{name: name for name in "i1 >u1 <i2 >u2 >i4 <u8 <f2 >f4 <f8 <c8 >c16 ? S5".split()},
        "enum": colour,
        "array": ("<i4", (2, 3)),
        "nested": [("first", colour), ("second", ">u2", (3,)), ("third", [("inner", ">u2")])],
        "flat": [("x", "<f4"), ("quite a long name", "<f4")],
        "mixed": [("x", "<f4"), ("y", "<i4")],
        "padded": {"names": ["x"], "formats": ["<i2"], "itemsize": 4},
        "text": h5py.string_dtype(),
    }.items():
        dataset = file.create_dataset(name, (2,), np.dtype(dtype))
        dataset[0] = "words" if name == "text" else np.zeros(1, np.dtype(dtype))[0]


def nwb(file):
    file.attrs["nwb_version"] = "2.7.0"
    rated = file.create_group("acquisition/rated")
    data = rated.create_dataset("data", data=ramp(20, 3), **GZIP)
    data.attrs.update({f"note {number}": number for number in range(12)})
    data.attrs.update(unit="volts", conversion=np.float32(0.25), offset=-2.0)
    rated["channel_conversion"] = [2.0, 2.0, 2.0]
    rated["starting_time"] = 0.0
    rated["starting_time"].attrs["rate"] = 30000.0
    stamped = file.create_group("acquisition/stamped")
    stamped.create_dataset("data", data=ramp(40)).attrs["unit"] = np.bytes_("degrees")
    times = (5 + np.arange(40) / 8).astype(">f8")
    stamped.create_dataset("timestamps", data=times, chunks=(16,), shuffle=True, fletcher32=True, **GZIP)
    for name, kind in {"spikes": "SpikeEventSeries", "frames": "TwoPhotonSeries"}.items():
        series = file.create_group("processing/" + name)
        series.attrs["neurodata_type"] = kind
        series["data"] = ramp(40, 2, 3)
        series["timestamps"] = h5py.SoftLink("/acquisition/stamped/timestamps")
    file["processing/looped/data"] = ramp(4)
    file["processing/looped/timestamps"] = h5py.SoftLink("timestamps")


def snirf(file):
    file["formatVersion"] = "1.1"
    file["nirs/metaDataTags/TimeUnit"] = "ms"
    file["nirs/probe/wavelengths"] = [760.0, 850.0]
    indexes = {"sourceIndex": [1, 2], "detectorIndex": [3, 4], "wavelengthIndex": [2, 1]}
    for name, values in indexes.items():
        file[f"nirs/data2/measurementLists/{name}"] = values
        for channel, value in enumerate(values):
            file[f"nirs/data1/measurementList{channel + 1}/{name}"] = value
    for block, times in {"data1": np.arange(6) * 125.0, "data2": [500.0, 250.0]}.items():
        file[f"nirs/{block}/dataTimeSeries"] = ramp(6, 2).astype("f8")
        file[f"nirs/{block}/time"] = times


def imaris(file):
    def state(group, **values):
        for name, value in values.items():
            group.attrs[name] = np.frombuffer(str(value).encode(), "S1")

    image = file.create_group("DataSetInfo/Image")
    state(image, Unit="um", ExtMin0=-10, ExtMax0=50, ExtMin1=0, ExtMax1=2.5, ExtMin2=1, ExtMax2=13)
    channel = file.create_group("DataSet/ResolutionLevel 0/TimePoint 0/Channel 0")
    state(channel, ImageSizeX=15, ImageSizeY=5, ImageSizeZ=4)
    channel.create_dataset("Data", data=ramp(4, 8, 16), chunks=(4, 8, 8), **GZIP)
    channel["Histogram"] = ramp(8)


def eeglab(file):
    file.create_dataset("EEG/data", data=ramp(30, 2).astype("f4"), **GZIP)
    file["EEG/srate"] = [[256.0]]
    labels = [file.create_dataset(f"#refs#/{name}", data=np.array([[ord(letter)] for letter in name], "u2")) for name in ["Fp1", "Cz"]]
    file["EEG/chanlocs/labels"] = np.array([[label.ref] for label in labels], h5py.ref_dtype)


def voxels(file):
    for name in ["first", "second"]:
        volume = file.create_dataset(name, data=ramp(2, 3, 4, 5), **GZIP)
        volume.attrs.update({f"note {number}": number for number in range(12)})
        volume.attrs["element_size_um"] = [2000.0, 500.0, 250.0]
    file["other"] = ramp(2, 3, 4)


FILES = {
    "earliest": (every_index, {}),
    "latest": (every_index, {"latest": True}),
    "small nodes": (every_index, {"small_nodes": True, "sizes": (4, 8), "user_block": 512}),
    "short fields": (every_index, {"latest": True, "sizes": (4, 8), "user_block": 4096}),
    "shared": (every_index, {"latest": True, "shared": True}),
    "short lengths": (voxels, {"sizes": (2, 4)}),
    "large earliest": (large, {}),
    "large latest": (large, {"latest": True}),
    "options": (options, {"latest": True}),
    "types earliest": (types, {}),
    "types latest": (types, {"latest": True}),
    "nwb earliest": (nwb, {}),
    "nwb latest": (nwb, {"latest": True}),
    "snirf": (snirf, {}),
    "imaris": (imaris, {}),
    "eeglab": (eeglab, {"user_block": 512}),
    "voxels": (voxels, {"latest": True, "shared": True}),
}

if __name__ == "__main__":
    os.chdir(sys.argv[1])
    for name in sys.argv[2:] or FILES:
        fill, settings = FILES[name]
        with create(name, **settings) as file:
            fill(file)
        if fill is eeglab:
            with open(name, "r+b") as written:
                written.write(b"MATLAB 7.3 MAT-file")
