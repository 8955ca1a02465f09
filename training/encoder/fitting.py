"""Fit the change so that a question comes closest to its passage, whose vector stays as the hub gives it."""

import random
import sys
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor, nn

from changegraph.embeddings.encoders.base import Vectors
from changegraph.language import minilm
from training.adapter import Adapter, exported

RANK = 32
EPOCHS = 2
BATCH = 96
RATE, FACTOR_RATE = 5e-4, 1e-3
WARM_UP = 0.06  # of all steps
SHARPNESS = 25.0  # logits for a cosine of 1
ALIKE = 0.85  # a passage with this cosine to the answer is another answer
NO_ANSWER = 0.45  # "none of these" competes at this cosine, so that an answer's stays above it
KEPT = 0.75  # of the change; the whole ranks no better on dev, and tells less well whether there is an answer
LONGEST = 40  # tokens


class Question(NamedTuple):
    text: str
    passages: Vectors  # all of its project's
    answer: int  # a row of those


def fit(questions: Sequence[Question], seed: int = 0) -> dict[str, NDArray[np.float16]]:
    torch.manual_seed(seed)
    adapter, shuffler = Adapter(RANK), random.Random(seed)
    tokens = [each.ids[:LONGEST] for each in minilm.tokenizer().encode_batch([q.text for q in questions])]
    trained = {name: values for name, values in adapter.named_parameters() if values.requires_grad}
    factors = [trained.pop(name) for name in list(trained) if name.endswith((".left", ".right"))]
    optimisers = [
        torch.optim.Muon(factors, FACTOR_RATE, weight_decay=0, momentum=0.9, adjust_lr_fn="match_rms_adamw"),
        torch.optim.AdamW(trained.values(), RATE, fused=True),
    ]
    for epoch in range(EPOCHS):
        # Questions of like length go together, so that little work is spent on padding.
        order = sorted(range(len(tokens)), key=lambda at: len(tokens[at]) + shuffler.random())
        batches = [order[start : start + BATCH] for start in range(0, len(order), BATCH)]
        shuffler.shuffle(batches)
        total = 0.0
        for step, batch in enumerate(batches, 1):
            done = (epoch + step / len(batches)) / EPOCHS
            vectors = _embedded(adapter, [tokens[at] for at in batch])
            loss = torch.stack([_loss(v, questions[at]) for v, at in zip(vectors, batch, strict=True)]).mean()
            loss.backward()
            total += loss.item()
            for optimiser in optimisers:
                pace = min(done / WARM_UP, (1 - done) / (1 - WARM_UP))
                optimiser.param_groups[0]["lr"] = pace * optimiser.defaults["lr"]
                optimiser.step()
                optimiser.zero_grad()
        print(f"epoch {epoch + 1} of {EPOCHS}: loss {total / len(batches):.3f}", file=sys.stderr, flush=True)
    change = exported(adapter.trained())
    return {name: values if name.startswith("left.") else KEPT * values for name, values in change.items()}


def _embedded(adapter: Adapter, rows: Sequence[Sequence[int]]) -> Tensor:
    ids = nn.utils.rnn.pad_sequence([torch.tensor(row) for row in rows], batch_first=True)
    states = adapter(adapter.words[ids], ids > 0)
    return nn.functional.normalize((states * (ids > 0)[..., None]).sum(1))


def _loss(vector: Tensor, question: Question) -> Tensor:
    passages = torch.from_numpy(question.passages)
    logits = SHARPNESS * (passages @ vector - NO_ANSWER)
    is_wrong = passages @ passages[question.answer] < ALIKE
    rivals = nn.functional.softplus(logits[is_wrong].logsumexp(0))
    return nn.functional.softplus(rivals - logits[question.answer])
