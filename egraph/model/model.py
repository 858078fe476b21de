"""A model: the network, its tokenizer and what is known about it."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

from egraph.events import Offsets
from egraph.model.network import Network
from egraph.text.subwords import Subwords
from egraph.text.windows import Window, split_windows


@dataclass
class Model:
    """`facts` is JSON about the model: its training data, settings and scores, and whether int8 kept its accuracy."""

    network: Network
    subwords: Subwords
    facts: dict[str, Any] = field(default_factory=dict)

    def windows(self, text: str, tokens: Sequence[Offsets] | None, sentences: Sequence[Offsets] | None) -> list[Window]:
        architecture = self.network.architecture
        limit = architecture.window - len(self.subwords.opening) - len(self.subwords.closing)
        return split_windows(text, tokens, sentences, self.subwords, limit, architecture.context)
