"""Fetching encoders and models by name."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from tokenizers import Tokenizer
from torch import Tensor

from egraph.errors import ModelError


def download(name: str, file: str, revision: str | None = None) -> Path:
    """A file of a Hugging Face repository. A cached file at a fixed revision needs no network."""
    from huggingface_hub import hf_hub_download

    with _explained(name):
        return Path(hf_hub_download(name, file, revision=revision))


def load_encoder(name: str) -> tuple[dict[str, Any], dict[str, Tensor], Tokenizer]:
    """The configuration, weights and tokenizer of an encoder on the hub or in a folder."""
    import torch
    from transformers import AutoModel, AutoTokenizer
    from transformers.utils import logging

    verbosity, bars = logging.get_verbosity(), logging.is_progress_bar_enabled()
    logging.set_verbosity_error()  # It would report the pretraining head that every encoder leaves behind.
    logging.disable_progress_bar()
    try:
        with _explained(name):
            safetensors_only = True if Path(name).is_dir() else None
            tokenizer = AutoTokenizer.from_pretrained(name, trust_remote_code=False)
            options = {"use_safetensors": safetensors_only, "dtype": torch.float32, "output_loading_info": True}
            model, loading = AutoModel.from_pretrained(name, trust_remote_code=False, **options)
    finally:
        logging.set_verbosity(verbosity)
        if bars:
            logging.enable_progress_bar()
    if missing := sorted(key for key in loading["missing_keys"] if "pooler" not in key):
        raise ModelError(f"encoder {name!r} lacks {len(missing)} of its weights, such as {missing[0]}")
    if not getattr(tokenizer, "is_fast", False):
        raise ModelError(f"encoder {name!r} has no fast tokenizer (tokenizer.json); choose one that has")
    return model.config.to_dict(), model.state_dict(), tokenizer.backend_tokenizer


@contextmanager
def _explained(name: str) -> Iterator[None]:
    try:
        yield
    except Exception as error:  # The hub's client, its HTTP library and transformers share no base class.
        cause = str(error).strip().partition("\n")[0]
        if Path(name).is_dir():
            raise ModelError(
                f"{name} is not an encoder with safetensors weights ({cause}). To continue an egraph model, use --init"
            ) from error
        raise ModelError(
            f"cannot get {name!r} from the Hugging Face hub or its cache ({cause}). Check the name. With no network, "
            "run once on a connected machine and copy its ~/.cache/huggingface, or use a model folder"
        ) from error
