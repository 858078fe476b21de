from pathlib import Path

from tests.viz.pictures import texts
from viz.gallery import main


def test_the_gallery_shows_what_its_script_draws(tmp_path):
    def shown(folder):  # Words only, since another Graphviz may place a box a little differently.
        return {path.name: texts(path.read_text(encoding="utf-8")) for path in folder.glob("*.svg")}

    main(tmp_path)
    assert shown(tmp_path) == shown(Path(__file__).parents[2] / "viz")
