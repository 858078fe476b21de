import ast
from pathlib import Path

import egraph

# A module may import only from its own layer and those after it.
LAYERS = [
    {"__main__", "cli"},
    {"distributed"},
    {"bulk"},
    {"training"},
    {"parser"},
    {"model"},
    {"viz"},
    {"evaluation"},
    {"corpora", "formats"},
    {"text"},
    {"graph", "ontology"},
    {"errors", "events", "files", "pretrained"},
]
DEPTH = {name: depth for depth, layer in enumerate(LAYERS) for name in layer}


def test_imports_run_downwards():
    root, upwards = Path(egraph.__file__).parent, set()
    for path in set(root.rglob("*.py")) - {root / "__init__.py"}:
        home = path.relative_to(root).parts[0].removesuffix(".py")
        for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
            if not isinstance(node, ast.Import | ast.ImportFrom):
                continue
            for alias in node.names:
                top, part, *_ = [
                    *(f"{node.module}.{alias.name}" if hasattr(node, "module") else alias.name).split("."),
                    "",
                ]
                assert top not in ("data", "viz", "tests", "benchmarks"), path
                if top == "egraph" and part != "__version__" and DEPTH[part] < DEPTH[home]:
                    upwards.add((home, part))
    assert upwards == {("graph", "viz")}  # the lazy import behind EventGraph.to_svg
