"""The bundled models, and the files of any model folder. Importing this does not import torch."""

from pathlib import Path

DEFAULT_MODEL = "news"
DESCRIPTION, WEIGHTS, TOKENIZER, CARD = "egraph.json", "model.safetensors", "tokenizer.json", "README.md"


def bundled_models() -> dict[str, Path]:
    return {path.parent.name: path.parent for path in sorted(Path(__file__).parent.glob(f"*/{DESCRIPTION}"))}
