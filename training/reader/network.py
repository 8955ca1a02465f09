"""The reader in torch, for fitting. `reader/model.py` computes the same from what this exports."""

from collections.abc import Iterator, Mapping
from typing import NamedTuple

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor, nn
from transformers import AutoModel

from changegraph.ingest.extraction.reader.pairs import FEATURES, RELATIONS
from changegraph.ingest.extraction.reader.pieces import MARKERS
from changegraph.language import minilm
from changegraph.language.hub import obtain
from changegraph.ontology.vocabulary import Demand

ENCODER = "sentence-transformers/all-MiniLM-L6-v2"  # the same weights as the ONNX file
RANK = 48
WIDTH, HIDDEN = 384, 256
# A processor without instructions for bfloat16 is many times slower with it than without.
_IS_HALVED = any(torch.cpu.get_capabilities().get(name) for name in ("avx512_bf16", "amx_bf16"))
_PRECISION = torch.bfloat16 if _IS_HALVED else torch.float32


class Inputs(NamedTuple):
    ids: Tensor  # windows by pieces, padded with 0
    subjects: Tensor  # for each pair, a position in the flattened `ids`
    objects: Tensor
    features: Tensor


class Outputs(NamedTuple):
    pairs: Tensor
    objects: Tensor  # for each pair: that its object takes the relation, from whatever subject
    demands: Tensor  # for each piece


class _LowRank(nn.Module):
    def __init__(self, base: nn.Linear) -> None:
        super().__init__()
        self.original = base.weight.detach().clone()
        self.frozen = self.original.to(_PRECISION)
        self.bias = base.bias
        self.left = nn.Parameter(torch.randn(base.in_features, RANK) / base.in_features**0.5)
        self.right = nn.Parameter(torch.zeros(RANK, base.out_features))

    def forward(self, values: Tensor) -> Tensor:
        flat = values.flatten(0, 1).to(_PRECISION)
        base = nn.functional.linear(flat, self.frozen, self.bias)
        return torch.addmm(base, flat @ self.left, self.right).unflatten(0, values.shape[:2])


class Network(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        # On a processor, the backward pass of fused attention is several times slower than the plain one.
        self.encoder = AutoModel.from_pretrained(
            ENCODER,
            attn_implementation="eager",
            attention_probs_dropout_prob=0.0,
            hidden_dropout_prob=0.0,
            add_pooling_layer=False,
        )
        self.encoder.embeddings.requires_grad_(False)
        for name, module in list(self.encoder.named_modules()):
            if isinstance(module, nn.Linear):
                self.encoder.set_submodule(name, _LowRank(module))
        self._originals = {name: vector.detach().clone() for name, vector in self._vectors()}
        self._words = self.encoder.embeddings.word_embeddings.weight
        starts = self._words[[minilm.tokenizer().token_to_id(word) for word in MARKERS.values()]]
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
        embedded = torch.where(is_marker[..., None], marked, self._words[ids])
        with torch.autocast("cpu", torch.bfloat16, enabled=_IS_HALVED):
            states = self.encoder(inputs_embeds=embedded, attention_mask=ids > 0).last_hidden_state.float()
        subjects, objects = (states.flatten(0, 1)[at] for at in (inputs.subjects, inputs.objects))
        hidden = (
            head["subject"](subjects) + head["object"](objects) + head["features"](inputs.features).sum(1)
        )
        hidden = hidden + head["left"](subjects) * head["right"](objects)
        alone = head["alone"](objects)
        demands = head["demand"](states) + head["passage"](states[:, :1])
        return Outputs(alone + head["relation"](hidden.relu()), alone, demands)

    def exported(self) -> dict[str, NDArray[np.float16]]:
        """Only what we trained: the head, and the changes to the ONNX file's tensors by their offsets."""
        return {name: (values - start).detach().half().numpy() for name, values, start in self._trained()}

    def restore(self, weights: Mapping[str, NDArray[np.float16]]) -> None:
        """The reverse of `exported`."""
        with torch.no_grad():
            for name, values, start in self._trained():
                values.copy_(torch.from_numpy(weights[name]).float() + start)

    def _trained(self) -> Iterator[tuple[str, Tensor, Tensor | int]]:
        """Each trained tensor, with its name in the weights' file and what it is stored as a change from."""
        content = obtain(minilm.WEIGHTS, verify=True).read_bytes()

        def offset(original: Tensor) -> int:
            return content.index(original.detach().contiguous().numpy().tobytes())

        yield from ((f"head.{name}", values, 0) for name, values in self.head.named_parameters())
        rows = self._words[1 : len(MARKERS) + 1]
        yield f"whole.{offset(rows)}", self.markers, rows
        for name, vector in self._vectors():
            yield f"whole.{offset(self._originals[name])}", vector, self._originals[name]
        for module in self.encoder.modules():
            if isinstance(module, _LowRank):
                at = offset(module.original.T)
                yield from ((f"left.{at}", module.left, 0), (f"right.{at}", module.right, 0))

    def _vectors(self) -> Iterator[tuple[str, Tensor]]:
        """The encoder's biases and norms, which are trained whole."""
        named = self.encoder.named_parameters()
        return ((name, values) for name, values in named if values.requires_grad and values.dim() == 1)
