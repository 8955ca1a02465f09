"""The least that a dense search can cost: embed one question with ONNX Runtime and search FAISS.

python floor.py TOKENIZER WEIGHTS INDEX QUESTION
"""

import os
import sys

os.environ["ORT_DISABLE_TELEMETRY"] = "1"

import faiss
import numpy as np
import onnxruntime
from tokenizers import Tokenizer

tokenizer_file, weights, index, question = sys.argv[1:]
tokenizer = Tokenizer.from_file(tokenizer_file)
tokenizer.no_padding()
tokens = np.array([tokenizer.encode(question).ids])
options = onnxruntime.SessionOptions()
# One question does not repay optimising the model, so the floor leaves that out as we do.
options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_DISABLE_ALL
options.add_session_config_entry("session.intra_op.allow_spinning", "0")
session = onnxruntime.InferenceSession(weights, options, providers=["CPUExecutionProvider"])
inputs = {
    "input_ids": tokens,
    "attention_mask": np.ones_like(tokens),
    "token_type_ids": np.zeros_like(tokens),
}
vector = session.run(None, inputs)[0].mean(axis=1)
print(faiss.read_index(index).search(vector / np.linalg.norm(vector), 10))
