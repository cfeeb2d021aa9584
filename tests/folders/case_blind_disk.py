"""A disk that keeps the letter case of names and ignores it, as those of macOS and Windows do.

As a script, `case_blind_disk.py STORE MOUNT` serves one through FUSE. That takes the system's Python, with Debian's
`python3-fusepy`.
"""

import os
import subprocess
import sys
import time
from contextlib import contextmanager
from pathlib import Path

SYSTEM_PYTHON = "/usr/bin/python3"


class CannotMount(Exception):
    pass


def ignores_case(folder):
    (folder / "Probe").touch()
    found = (folder / "probe").exists()
    (folder / "Probe").unlink()
    return found


@contextmanager
def mounted(folder):
    store, mount, log = folder / "store", folder / "mount", folder / "log"
    store.mkdir()
    mount.mkdir()
    if not Path(SYSTEM_PYTHON).exists():
        raise CannotMount(f"there is no {SYSTEM_PYTHON}")
    with log.open("w") as errors:
        server = subprocess.Popen([SYSTEM_PYTHON, "-I", "-B", __file__, store, mount], stderr=errors)
    try:
        deadline = time.monotonic() + 30
        while not mount.is_mount():
            if server.poll() is not None or time.monotonic() > deadline:
                said = log.read_text().splitlines() or ["FUSE did not answer"]
                raise CannotMount(said[0] if said[0].startswith("fuse") else said[-1])
            time.sleep(0.02)
        yield mount
    finally:
        server.terminate()  # which unmounts
        server.wait()


class Operations:
    """Each call of FUSE is passed on to the store, under the name that is there."""

    STATUS = ("st_mode", "st_ino", "st_nlink", "st_uid", "st_gid", "st_size")

    def __init__(self, store):
        self.store = Path(store)

    def __call__(self, operation, path, *arguments):
        return getattr(self, operation)(self.stored(path) if path else None, *arguments)

    def stored(self, path):
        place = self.store
        for name in Path(path).parts[1:]:
            if not os.path.lexists(place / name):
                name = next((one.name for one in place.iterdir() if one.name.casefold() == name.casefold()), name)
            place /= name
        return place

    def getattr(self, place, handle=None):
        status = place.lstat()
        times = {name: getattr(status, f"{name}_ns") for name in ("st_atime", "st_mtime", "st_ctime")}
        return {name: getattr(status, name) for name in self.STATUS} | times

    def readdir(self, place, handle):
        return [".", "..", *((entry.name, self.getattr(entry), 0) for entry in place.iterdir())]

    def rename(self, place, path):
        replaced = self.stored(path)
        place.replace(replaced)
        if replaced == place:  # only its case changes
            place.rename(place.with_name(Path(path).name))

    def mkdir(self, place, mode):
        place.mkdir(mode)

    def rmdir(self, place):
        place.rmdir()

    def unlink(self, place):
        place.unlink()

    def symlink(self, place, target):
        place.symlink_to(target)

    def readlink(self, place):
        return str(place.readlink())

    def chmod(self, place, mode):
        place.chmod(mode)

    def utimens(self, place, times=None):
        os.utime(place, ns=times) if times else os.utime(place)

    def truncate(self, place, length, handle=None):
        os.truncate(place, length)

    def create(self, place, mode):
        return os.open(place, os.O_RDWR | os.O_CREAT, mode)

    def open(self, place, flags):
        return os.open(place, flags)

    def read(self, place, size, offset, handle):
        return os.pread(handle, size, offset)

    def write(self, place, data, offset, handle):
        return os.pwrite(handle, data, offset)

    def release(self, place, handle):
        os.close(handle)


if __name__ == "__main__":
    from fusepy import FUSE

    Operations.use_ns = True
    # The kernel may remember no name, since it does not know that two of them can be one file.
    uncached = {"entry_timeout": 0, "attr_timeout": 0, "negative_timeout": 0}
    FUSE(Operations(sys.argv[1]), sys.argv[2], foreground=True, nothreads=True, use_ino=True, **uncached)
