"""Tiny encoders made on the spot, so that tests of training need no network."""

import string

import torch
from tokenizers import Tokenizer, models, normalizers, pre_tokenizers, processors, trainers
from transformers import AutoConfig, AutoModel, PreTrainedTokenizerFast

SPECIAL = ["<s>", "<pad>", "</s>", "<unk>"]
SHAPE = {"hidden_size": 64, "num_hidden_layers": 2, "num_attention_heads": 2, "intermediate_size": 64}
NO_DROPOUT = {f"{part}_dropout": 0 for part in ("word", "encoder", "decoder", "node", "anchor", "edge")}
SETTINGS = {
    "width": 64,
    "word_lstm": 16,
    "event_lstm": 16,
    "decoder_feedforward": 64,
    "anchor_width": 64,
    "edge_width": 64,
    "encoder_learning_rate": 3e-3,
    "decoder_learning_rate": 5e-3,
    "precision": "float32",
    "device": "cpu",
    **NO_DROPOUT,
}


def tokenizer(kind, texts):
    options = {"vocab_size": 400, "special_tokens": SPECIAL, "show_progress": False}
    if kind == "wordpiece":
        # Written out, because the WordPiece trainer's vocabulary differs from run to run.
        words = sorted({word for text in texts for word in text.lower().split() if word.isalpha() and len(word) > 1})
        letters = [*string.ascii_lowercase, *string.digits]
        pieces = [*SPECIAL, *letters, *string.punctuation, *(f"##{letter}" for letter in letters), *words]
        made = Tokenizer(models.WordPiece({piece: id for id, piece in enumerate(pieces)}, unk_token="<unk>"))
        made.normalizer, made.pre_tokenizer = normalizers.BertNormalizer(), pre_tokenizers.BertPreTokenizer()
    elif kind == "byte-bpe":
        made = Tokenizer(models.BPE())
        made.pre_tokenizer = pre_tokenizers.ByteLevel(add_prefix_space=False)
        alphabet = pre_tokenizers.ByteLevel.alphabet()
        made.train_from_iterator(texts, trainers.BpeTrainer(initial_alphabet=alphabet, **options))
    else:
        made = Tokenizer(models.Unigram())
        made.normalizer, made.pre_tokenizer = normalizers.NFKC(), pre_tokenizers.Metaspace()
        made.train_from_iterator(texts, trainers.UnigramTrainer(unk_token="<unk>", **options))
    made.post_processor = processors.TemplateProcessing("<s> $A </s>", special_tokens=[("<s>", 0), ("</s>", 2)])
    return made


def encoder(folder, texts, kind="wordpiece", model_type="bert", **config):
    """Saves a randomly initialised encoder with its tokenizer, and returns its name."""
    made = tokenizer(kind, texts)
    PreTrainedTokenizerFast(tokenizer_object=made, pad_token="<pad>", unk_token="<unk>").save_pretrained(folder)
    torch.manual_seed(0)
    config = AutoConfig.for_model(model_type, vocab_size=made.get_vocab_size(), pad_token_id=1, **SHAPE | config)
    AutoModel.from_config(config).save_pretrained(folder)
    return str(folder)
