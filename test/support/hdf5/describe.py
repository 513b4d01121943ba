"""Prints, as JSON, where the HDF5 library says that the datasets of each file are stored."""
import hashlib
import json
import sys

import h5py
import numpy as np

MOST_PLACES = 10_000


def chunks_of(dataset, base):
    """Older libraries misreport the coordinates of some chunks, so each place in the grid is read."""
    grid = [-(-size // chunk) for size, chunk in zip(dataset.shape, dataset.chunks)]
    infos = [dataset.id.get_chunk_info(number) for number in range(dataset.id.get_num_chunks())]
    places = np.ndindex(*grid)
    if np.prod(grid) > MOST_PLACES:
        places = sorted(tuple(np.floor_divide(info.chunk_offset, dataset.chunks)) for info in infos)
    chunks = []
    for place in places:
        index = int(np.ravel_multi_index(place, grid))
        try:
            mask, stored = dataset.id.read_direct_chunk(tuple(np.multiply(place, dataset.chunks)))
        except (RuntimeError, OSError, ValueError):
            continue
        chunks.append([index, mask, hashlib.md5(stored).hexdigest()[:8]])
    return {"chunks": chunks, "ranges": sorted([info.byte_offset + base, info.size] for info in infos)}


def describe(path):
    found = {}

    def visit(name, dataset):
        if not isinstance(dataset, h5py.Dataset) or not dataset.size:
            return
        if dataset.chunks and dataset.id.get_num_chunks():
            storage = chunks_of(dataset, base)
        elif not dataset.chunks and dataset.id.get_storage_size() and dataset.id.get_offset():
            storage = {"offset": dataset.id.get_offset()}
        else:
            return
        found["/" + name] = {"sizes": dataset.shape or [1], **storage}

    with h5py.File(path, "r") as file:
        counts_user_block = h5py.version.hdf5_version_tuple >= (1, 14, 3)
        base = 0 if counts_user_block else file.userblock_size
        file.visititems(visit)
    return found


if __name__ == "__main__":
    print(json.dumps({path: describe(path) for path in sys.argv[1:]}))
