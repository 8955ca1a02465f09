"""The reader in torch, for fitting. `reader/model.py` computes the same from what this exports."""

from collections.abc import Iterator
from typing import NamedTuple

import torch
from torch import Tensor, nn

from changegraph.ingest.extraction.reader.pairs import FEATURES, RELATIONS
from changegraph.ingest.extraction.reader.pieces import MARKERS
from changegraph.language import minilm
from changegraph.ontology.vocabulary import Demand
from training.adapter import Adapter, Trained, offset

RANK = 48
WIDTH, HIDDEN = 384, 256


class Inputs(NamedTuple):
    ids: Tensor  # windows by pieces, padded with 0
    subjects: Tensor  # for each pair, a position in the flattened `ids`
    objects: Tensor
    features: Tensor


class Outputs(NamedTuple):
    pairs: Tensor
    objects: Tensor  # for each pair: that its object takes the relation, from whatever subject
    demands: Tensor  # for each piece


class Network(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.encoder = Adapter(RANK)
        starts = self.encoder.words[[minilm.tokenizer().token_to_id(word) for word in MARKERS.values()]]
        self.markers = nn.Parameter(starts + 0.02 * torch.randn_like(starts))
        sizes = dict.fromkeys(("subject", "object", "left", "right"), HIDDEN)
        sizes |= {"alone": len(RELATIONS), "demand": len(Demand), "passage": len(Demand)}
        self.head = nn.ModuleDict({name: nn.Linear(WIDTH, size) for name, size in sizes.items()})
        self.head["relation"] = nn.Linear(HIDDEN, len(RELATIONS))
        self.head["features"] = nn.Embedding(FEATURES, HIDDEN)
        nn.init.normal_(self.head["features"].weight, std=0.1)
        nn.init.constant_(self.head["alone"].bias, -2.5)
        nn.init.constant_(self.head["passage"].bias, -3.0)

    def forward(self, inputs: Inputs) -> Outputs:
        ids, head = inputs.ids, self.head
        is_marker = (ids > 0) & (ids <= len(MARKERS))
        marked = nn.functional.embedding((ids - 1).clamp(0, len(MARKERS) - 1), self.markers)
        embedded = torch.where(is_marker[..., None], marked, self.encoder.words[ids])
        states = self.encoder(embedded, ids > 0)
        subjects, objects = (states.flatten(0, 1)[at] for at in (inputs.subjects, inputs.objects))
        hidden = (
            head["subject"](subjects) + head["object"](objects) + head["features"](inputs.features).sum(1)
        )
        hidden = hidden + head["left"](subjects) * head["right"](objects)
        alone = head["alone"](objects)
        demands = head["demand"](states) + head["passage"](states[:, :1])
        return Outputs(alone + head["relation"](hidden.relu()), alone, demands)

    def trained(self) -> Iterator[Trained]:
        """Only what we trained: the head, and the changes to the ONNX file's tensors by their offsets."""
        yield from ((f"head.{name}", values, 0) for name, values in self.head.named_parameters())
        rows = self.encoder.words[1 : len(MARKERS) + 1]
        yield f"whole.{offset(rows)}", self.markers, rows
        yield from self.encoder.trained()
