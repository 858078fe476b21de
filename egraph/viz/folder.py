"""A folder of pictures, one a document."""

import unicodedata
from pathlib import Path
from typing import TYPE_CHECKING

from egraph.errors import EgraphError
from egraph.files import StrPath, file_name
from egraph.viz.drawing import Drawing, check_format, draw

if TYPE_CHECKING:
    from egraph.graph import EventGraph


class SvgFolder:
    """Writes each picture as it comes, under its document's id made safe. No two that it writes share a name."""

    def __init__(self, directory: StrPath, format: str = "svg") -> None:
        self.directory, self.format = Path(directory), check_format(format)
        self._uses: dict[str, int] = {}
        if self.directory.exists() and not self.directory.is_dir():
            raise EgraphError(f"{self.directory} is a file; name a folder for the pictures")
        self.directory.mkdir(parents=True, exist_ok=True)

    def write(self, picture: "EventGraph | Drawing") -> Path:
        drawing = picture if isinstance(picture, Drawing) else draw(picture)
        path = self.directory / f"{self._unused(file_name(str(drawing.id) or 'document'))}.{self.format}"
        drawing.save(path)
        return path

    def _unused(self, wanted: str) -> str:
        name = wanted
        while _folded(name) in self._uses:
            self._uses[_folded(wanted)] += 1
            name = f"{wanted}-{self._uses[_folded(wanted)]}"
        self._uses[_folded(name)] = 1
        return name


def _folded(name: str) -> str:
    """Some file systems take names that differ only in case or normal form for one file."""
    return unicodedata.normalize("NFD", name).casefold()
