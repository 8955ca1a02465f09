"""The hub's encoder with a low-rank change to be trained. `language/minilm.py` applies what it exports."""

from collections.abc import Iterable, Iterator, Mapping
from functools import cache

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor, nn
from transformers import AutoModel

from changegraph.language import minilm
from changegraph.language.hub import obtain

ENCODER = "sentence-transformers/all-MiniLM-L6-v2"  # the same weights as the ONNX file
# A processor without instructions for bfloat16 is many times slower with it than without.
_IS_HALVED = any(torch.cpu.get_capabilities().get(name) for name in ("avx512_bf16", "amx_bf16"))
_PRECISION = torch.bfloat16 if _IS_HALVED else torch.float32

# A trained tensor, with its name in the weights' file and what it is stored as a change from.
Trained = tuple[str, Tensor, Tensor | int]


class _LowRank(nn.Module):
    def __init__(self, base: nn.Linear, rank: int) -> None:
        super().__init__()
        self.original = base.weight.detach().clone()
        self.frozen = self.original.to(_PRECISION)
        self.bias = base.bias
        self.left = nn.Parameter(torch.randn(base.in_features, rank) / base.in_features**0.5)
        self.right = nn.Parameter(torch.zeros(rank, base.out_features))

    def forward(self, values: Tensor) -> Tensor:
        flat = values.flatten(0, 1).to(_PRECISION)
        base = nn.functional.linear(flat, self.frozen, self.bias)
        return torch.addmm(base, flat @ self.left, self.right).unflatten(0, values.shape[:2])


class Adapter(nn.Module):
    """Its biases and norms are trained whole, and its embeddings not at all."""

    def __init__(self, rank: int) -> None:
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
                self.encoder.set_submodule(name, _LowRank(module, rank))
        self._originals = {name: vector.detach().clone() for name, vector in self._vectors()}

    @property
    def words(self) -> Tensor:
        return self.encoder.embeddings.word_embeddings.weight

    def forward(self, embedded: Tensor, mask: Tensor) -> Tensor:
        with torch.autocast("cpu", torch.bfloat16, enabled=_IS_HALVED):
            return self.encoder(inputs_embeds=embedded, attention_mask=mask).last_hidden_state.float()

    def trained(self) -> Iterator[Trained]:
        for name, vector in self._vectors():
            yield f"whole.{offset(self._originals[name])}", vector, self._originals[name]
        for module in self.encoder.modules():
            if isinstance(module, _LowRank):
                at = offset(module.original.T)
                yield from ((f"left.{at}", module.left, 0), (f"right.{at}", module.right, 0))

    def _vectors(self) -> Iterator[tuple[str, Tensor]]:
        named = self.encoder.named_parameters()
        return ((name, values) for name, values in named if values.requires_grad and values.dim() == 1)


def offset(original: Tensor) -> int:
    """Of its bytes in the ONNX file."""
    return _onnx_file().index(original.detach().contiguous().numpy().tobytes())


def exported(trained: Iterable[Trained]) -> dict[str, NDArray[np.float16]]:
    return {name: (values - start).detach().half().numpy() for name, values, start in trained}


def restore(trained: Iterable[Trained], weights: Mapping[str, NDArray[np.float16]]) -> None:
    """The reverse of `exported`."""
    with torch.no_grad():
        for name, values, start in trained:
            values.copy_(torch.from_numpy(weights[name]).float() + start)


@cache
def _onnx_file() -> bytes:
    return obtain(minilm.WEIGHTS, verify=True).read_bytes()
