"""Words to an encoder's subword ids."""

from functools import lru_cache

from tokenizers import Tokenizer

_SPACE_MARKS = ("▁", "Ġ")


class Subwords:
    """Encodes each word by itself, so spacing cannot change what the model reads and results can be cached."""

    def __init__(self, tokenizer: Tokenizer) -> None:
        tokenizer.no_truncation()
        tokenizer.no_padding()
        self.tokenizer = tokenizer
        framed = tokenizer.encode("a")
        content = [position for position, special in enumerate(framed.special_tokens_mask) if not special]
        self.opening: list[int] = framed.ids[: content[0]]
        self.closing: list[int] = framed.ids[content[-1] + 1 :]
        self.of_word = lru_cache(maxsize=1 << 16)(self._encode)

    def _encode(self, word: str) -> tuple[int, ...]:
        encoding = self.tokenizer.encode(" " + word, add_special_tokens=False)
        ids = encoding.ids
        # A bare space mark before every Chinese character or comma is not what the encoder was trained on.
        if len(word) == 1 and len(ids) > 1 and encoding.tokens[0] in _SPACE_MARKS:
            ids = ids[1:]
        # Some normalisers erase a word entirely, and it still needs a vector.
        return tuple(ids or self.tokenizer.encode("?", add_special_tokens=False).ids)

    def __reduce__(self) -> tuple[type, tuple[Tokenizer]]:
        return Subwords, (self.tokenizer,)
