"""Fit the network to examples.

A label joins two names, and a name may stand in several places. Of all the pairs of places, the one that
scores highest answers for the label; that is also the pair whose sentences become the evidence.
"""

import random
import sys
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np
import torch
from torch import Tensor, nn

from training.adapter import restore
from training.reader.examples import UNKNOWN, Example
from training.reader.network import Inputs, Network

BATCH_PIECES = 1000
RATE, FACTOR_RATE, GENTLE_RATE = 1.5e-3, 2e-3, 3e-4
WARM_UP = 0.06  # of all steps
_TYPICAL_BATCH = 20  # examples
_HARD = 0.5  # the loss from which an example is always seen again
_LEAST_SHARE = 0.25
_SIDE_LOSS = 0.5  # the weight of the objects' and the demands' losses


class _Batch(NamedTuple):
    inputs: Inputs
    edge_of_pair: Tensor
    edges: Tensor  # 1, 0 or UNKNOWN for each pair of names and each relation
    name_of_pair: Tensor
    names: Tensor  # the same for each name as an object
    example_of_piece: Tensor  # outside the focus, one more than the last example
    demands: Tensor
    example_of_edge: Tensor
    example_of_name: Tensor


def fit(
    examples: Sequence[Example], epochs: int, start: Mapping[str, Any] | None = None, seed: int = 0
) -> Network:
    """From the hub's encoder, or gently on from the weights `start`."""
    torch.manual_seed(seed)
    network, shuffler = Network().train(), random.Random(seed)
    trained = [values for values in network.parameters() if values.requires_grad]
    if start:
        restore(network.trained(), start)
    optimisers = [_adam(trained, GENTLE_RATE)] if start else _optimisers(network)
    losses: dict[int, float] = {}  # of each example, when it was last seen
    for epoch in range(epochs):
        batches = _batches(_drawn(examples, losses, shuffler), shuffler)
        for step, chosen in enumerate(batches, 1):
            done = (epoch + step / len(batches)) / epochs
            pace = min(done / WARM_UP, (1 - done) / (1 - WARM_UP))
            each_loss = _losses(network, _collate(chosen))
            (each_loss.sum() / _TYPICAL_BATCH).backward()
            nn.utils.clip_grad_norm_(trained, 1.0)
            for optimiser in optimisers:
                optimiser.param_groups[0]["lr"] = pace * optimiser.defaults["lr"]
                optimiser.step()
                optimiser.zero_grad()
            losses |= zip(map(id, chosen), each_loss.tolist(), strict=True)
        mean = sum(losses.values()) / len(losses)
        print(
            f"epoch {epoch + 1} of {epochs}: {len(batches)} steps, loss {mean:.3f}",
            file=sys.stderr,
            flush=True,
        )
    return network.eval()


def _optimisers(network: Network) -> list[torch.optim.Optimizer]:
    """Muon for the low-rank factors, and AdamW for the rest."""
    trained = {name: values for name, values in network.named_parameters() if values.requires_grad}
    factors = [trained.pop(name) for name in list(trained) if name.endswith((".left", ".right"))]
    return [
        torch.optim.Muon(factors, FACTOR_RATE, weight_decay=0, momentum=0.9, adjust_lr_fn="match_rms_adamw"),
        _adam(trained.values(), RATE),
    ]


def _adam(trained: Iterable[Tensor], rate: float) -> torch.optim.Optimizer:
    return torch.optim.AdamW(trained, rate, betas=(0.9, 0.98), weight_decay=0.01, fused=True)


def _drawn(
    examples: Sequence[Example], losses: Mapping[int, float], shuffler: random.Random
) -> list[Example]:
    """An example that is already read well is mostly passed over, to save time."""

    def times(example: Example) -> int:
        share = max(_LEAST_SHARE, min(1.0, losses.get(id(example), _HARD) / _HARD))
        return int(example.weight * share + shuffler.random())

    return [example for example in examples for _ in range(times(example))]


def _batches(drawn: list[Example], shuffler: random.Random) -> list[list[Example]]:
    """Examples of like length go together, so that little work is spent on padding."""
    drawn.sort(key=lambda each: (len(each.windows) > 1, each.longest * shuffler.uniform(0.93, 1.07)))
    batches: list[list[Example]] = [[]]
    for example in drawn:
        if sum(each.longest * len(each.windows) for each in batches[-1]) >= BATCH_PIECES:
            batches.append([])
        batches[-1].append(example)
    shuffler.shuffle(batches)
    return batches


def _collate(examples: Sequence[Example]) -> _Batch:
    # Lengths in steps of four let the matrix library reuse its kernels.
    width = -(-max(example.longest for example in examples) // 4) * 4
    ids = np.zeros((sum(len(example.windows) for example in examples), width), np.int64)
    owners = np.full(ids.shape, len(examples))
    pairs, row, edges, names = [], 0, 0, 0
    for number, example in enumerate(examples):
        window, subject, target, edge, name = example.pairs.T
        start = (row + window) * width
        pairs.append(np.stack([start + subject, start + target, edges + edge, names + name]))
        for pieces, focus in example.windows:
            ids[row, : len(pieces)] = pieces
            owners[row, focus : len(pieces)] = number
            row += 1
        edges, names = edges + len(example.edges), names + len(example.names)
    subjects, objects, edge_of_pair, name_of_pair = torch.from_numpy(np.concatenate(pairs, axis=1))

    def joined(field: str) -> Tensor:
        return torch.from_numpy(np.concatenate([getattr(example, field) for example in examples]))

    inputs = Inputs(torch.from_numpy(ids), subjects, objects, joined("features").long())
    pieces = torch.from_numpy(owners).flatten()
    labelled = (edge_of_pair, joined("edges"), name_of_pair, joined("names"), pieces, joined("demands"))
    counts = torch.tensor([(len(example.edges), len(example.names)) for example in examples])
    return _Batch(
        inputs, *labelled, torch.repeat_interleave(counts[:, 0]), torch.repeat_interleave(counts[:, 1])
    )


def _losses(network: Network, batch: _Batch) -> Tensor:
    """One for each example."""
    outputs = network(batch.inputs)
    edges = _of_the_best(outputs.pairs, batch.edge_of_pair, batch.edges)
    objects = _of_the_best(outputs.objects, batch.name_of_pair, batch.names)
    demands = _of_the_best(outputs.demands.flatten(0, 1), batch.example_of_piece, batch.demands)
    side = _SIDE_LOSS * demands.index_add(0, batch.example_of_name, objects)
    return side.index_add(0, batch.example_of_edge, edges)


def _of_the_best(logits: Tensor, groups: Tensor, truth: Tensor) -> Tensor:
    """The loss of each row of `truth`."""
    empty = logits.new_zeros(len(truth) + 1, logits.shape[1])
    best = empty.scatter_reduce(0, groups[:, None].expand_as(logits), logits, "amax", include_self=False)[:-1]
    losses = nn.functional.binary_cross_entropy_with_logits(
        best, truth.clamp(min=0).float(), reduction="none"
    )
    return (losses * (truth != UNKNOWN)).sum(1)
