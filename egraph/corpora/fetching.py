"""Finding a corpus's files: in a folder that the user names, or in a cache filled by checked downloads."""

import hashlib
import io
import logging
import os
import zipfile
from http.client import HTTPException
from pathlib import Path, PurePosixPath
from urllib.request import urlopen

from egraph.corpora.origins import Origin
from egraph.errors import DataError, EgraphError
from egraph.files import atomic_path

log = logging.getLogger(__name__)

FILE_URL = "https://raw.githubusercontent.com/{repository}/{commit}/{path}"
ARCHIVE_URL = "https://codeload.github.com/{repository}/zip/{commit}"
_STANDOFF = (".txt", ".a1", ".a2")
_LARGEST_DOWNLOAD = 200_000_000
_TIMEOUT = 60


def locate(origin: Origin, name: str, source: Path | None) -> Path:
    """The path of one of `origin.checksums`. A user's own copy may differ from the pinned one, with a warning."""
    if source is None:
        return _cached(origin, name)
    path = find(origin, name, source)
    if path is None:
        raise DataError(f"there is no {origin.local}/{name} here, from github.com/{origin.repository}", source)
    if checksum(path) != origin.checksums[name]:
        log.warning("%s differs from the published version, so figures may differ too", path)
    return path


def find(origin: Origin, name: str, source: Path) -> Path | None:
    """`source` may hold several corpora, be this one's folder, or be a clone of its repository."""
    parts = origin.local.split("/")
    folders = [*(source.joinpath(*parts[skipped:]) for skipped in range(len(parts))), source / origin.path, source]
    return next((folder / name for folder in folders if (folder / name).exists()), None)


def checksum(path: Path) -> str:
    if path.is_dir():  # An archive's bytes may change while its files do not, so the files are what is pinned.
        files = sorted((file for file in path.iterdir() if file.suffix in _STANDOFF), key=lambda file: file.name)
        return hashlib.sha256("".join(f"{checksum(file)} {file.name}\n" for file in files).encode()).hexdigest()
    content = path.read_bytes()
    return hashlib.sha1(b"blob %d\0" % len(content) + content).hexdigest()


def _cached(origin: Origin, name: str) -> Path:
    cache = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache", "egraph", "corpora")
    path = cache / origin.local / name
    if path.exists() and checksum(path) == origin.checksums[name]:
        return path
    if path.is_dir():
        raise DataError("this cached copy has been changed; delete it to download it again", path)
    remote = f"{origin.path}/{name}"
    is_folder = name.endswith("/")
    url = (ARCHIVE_URL if is_folder else FILE_URL).format(
        repository=origin.repository, commit=origin.commit, path=remote
    )
    content = _download(url)
    with atomic_path(path) as partial:
        if is_folder:
            _extract(content, PurePosixPath(remote), partial, url)
        else:
            partial.write_bytes(content)
        if (found := checksum(partial)) != origin.checksums[name]:
            raise DataError(f"the download's checksum is {found}, not {origin.checksums[name]}; it was not kept", url)
    return path


def _download(url: str) -> bytes:
    log.info("downloading %s", url)
    try:
        with urlopen(url, timeout=_TIMEOUT) as response:
            content = response.read(_LARGEST_DOWNLOAD + 1)
    except (OSError, HTTPException) as error:
        raise EgraphError(
            f"cannot download {url} ({error}); fetch it some other way, and name its folder with --source "
            "(--lists for ACE's lists)"
        ) from None
    if len(content) > _LARGEST_DOWNLOAD:
        raise DataError(f"the download is larger than {_LARGEST_DOWNLOAD:,} bytes, so is not the corpus", url)
    return content


def _extract(content: bytes, folder: PurePosixPath, target: Path, url: str) -> None:
    """Only the standoff files directly inside `folder`, by their bare names, so that none can land elsewhere."""
    target.mkdir()
    try:
        with zipfile.ZipFile(io.BytesIO(content)) as archive:
            if sum(member.file_size for member in archive.infolist()) > _LARGEST_DOWNLOAD:
                raise zipfile.BadZipFile("it unpacks to too much")
            for member in archive.infolist():
                path = PurePosixPath(member.filename)
                if path.parts[1:-1] == folder.parts and path.suffix in _STANDOFF:
                    (target / Path(path.name).name).write_bytes(archive.read(member))
    except zipfile.BadZipFile as error:
        raise DataError(f"the download is not the expected archive ({error})", url) from None
