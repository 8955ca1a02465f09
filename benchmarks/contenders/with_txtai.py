"""txtai's hybrid index, with the model that we use.

python with_txtai.py index FOLDER TEXTS.json
python with_txtai.py search FOLDER QUESTION
"""

import json
import os
import sys
from pathlib import Path

MODEL = "sentence-transformers/all-MiniLM-L6-v2"
action, folder, subject = sys.argv[1:]
if Path(folder).exists():  # the model is cached by now, and the network is not what is timed
    os.environ["HF_HUB_OFFLINE"] = "1"

from txtai import Embeddings  # noqa: E402

if action == "index":
    embeddings = Embeddings(path=MODEL, content=True, hybrid=True, gpu=False)
    embeddings.index(json.loads(Path(subject).read_text()))
    embeddings.save(folder)
else:
    print(Embeddings().load(folder).search(subject, 10))
