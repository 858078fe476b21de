"""Figure 3, box 1: a contextual vector for each word."""

import torch
from torch import Tensor, nn

from egraph.model.architecture import Architecture
from egraph.model.backbones import Backbone
from egraph.model.batch import Batch
from egraph.model.layers import MASKED, BidirectionalLSTM, Dropout
from egraph.text.words import SHAPES


class Encoder(nn.Module):
    """A learned mix of the backbone's layers, then attention over each word's subwords."""

    def __init__(self, backbone: Backbone, architecture: Architecture) -> None:
        super().__init__()
        self.backbone = backbone
        self.word_dropout, self.layer_dropout = architecture.word_dropout, architecture.layer_dropout
        self.layer_scores = nn.Parameter(torch.linspace(-2, 0, backbone.depth + 1))
        self.subword_score = nn.Linear(backbone.width, 1)
        self.norm = nn.LayerNorm(backbone.width)
        self.dropout = Dropout(architecture.decoder_dropout)
        self.projection = nn.Linear(backbone.width, architecture.width)
        self.shape = nn.Embedding(SHAPES, architecture.width)
        nn.init.normal_(self.shape.weight, std=0.2)
        self.lstm = None
        if architecture.word_lstm:
            self.lstm = BidirectionalLSTM(architecture.width, architecture.word_lstm)
            self.lstm_output = nn.Linear(2 * architecture.word_lstm, architecture.width)

    def read_subwords(self, batch: Batch) -> Tensor:
        """[windows, subwords, backbone width]."""
        embedded = self.backbone.embedding(batch.ids)
        scores: Tensor = self.layer_scores
        if self.training:
            kept = (torch.rand(batch.ids.shape, device=embedded.device) >= self.word_dropout) | (batch.owner < 0)
            embedded = embedded * kept[..., None]
            scores = scores.masked_fill(torch.rand_like(scores) < self.layer_dropout, MASKED)
        mixed = embedded.new_zeros(())
        for weight, states in zip(scores.softmax(0), self.backbone(embedded, batch.mask), strict=True):
            mixed = torch.addcmul(mixed, weight, states)
        return mixed.float()

    def forward(self, subwords: Tensor, batch: Batch) -> Tensor:
        """[windows, words, width]."""
        words = torch.arange(batch.word_mask.shape[1], device=subwords.device)
        owned = batch.owner[:, None] == words[:, None]  # [windows, words, subwords]
        attention = torch.where(owned, self.subword_score(subwords).mT, MASKED).softmax(-1)
        states = self.projection(self.dropout(self.norm(attention @ subwords))).float()
        states = states + self.shape(batch.shapes)
        if self.lstm is not None:
            states = states + self.lstm_output(self.dropout(self.lstm(states, batch.word_mask)))
        return states
