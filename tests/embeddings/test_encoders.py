import hashlib
import os
import subprocess
import sys
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import numpy as np
import pytest

from changegraph.embeddings.encoders import load_encoder
from changegraph.embeddings.encoders.scales import DEFAULT_UNIT, PROBES, measure_scale
from changegraph.embeddings.encoders.tuned import tuned_model
from changegraph.errors import MissingExtraError, ModelError
from changegraph.language.hub import HubFile, obtain

TEXTS = ["The mill hangs at start-up", "Fix a deadlock on launch", "Paint the barn red", "grain " * 400]
CONTENT = b"weights " * 1000
FILE = HubFile("mill/model", "a" * 40, "model.bin", len(CONTENT), hashlib.sha256(CONTENT).hexdigest())


def test_vectors_have_unit_length_and_carry_meaning():
    vectors = load_encoder().encode_passages(TEXTS)
    assert np.allclose(np.linalg.norm(vectors, axis=1), 1, atol=1e-5)
    assert vectors[0] @ vectors[1] > vectors[0] @ vectors[2] + 0.1


def test_a_vector_does_not_depend_on_its_batch():
    encoder = load_encoder()
    for encode in (encoder.encode_passages, encoder.encode_questions):
        assert np.allclose(encode(TEXTS)[1], encode(TEXTS[1:2])[0], atol=1e-5)


def test_the_tuned_encoder_brings_questions_closer_to_their_answers():
    encoder, (questions, answers) = load_encoder(), zip(*PROBES, strict=True)
    passages = encoder.encode_passages(answers)

    def lead(vectors):
        cosines = vectors @ passages.T
        return cosines.diagonal().mean() - cosines.mean()

    assert lead(encoder.encode_questions(questions)) > lead(encoder.encode_passages(questions)) + 0.01


def test_the_tuned_encoder_outlasts_a_damaged_copy_and_a_cache_that_cannot_be_written(monkeypatch, tmp_path):
    sound = load_encoder().encode_questions(TEXTS[:1])
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))
    copy = tuned_model()
    size = copy.stat().st_size
    os.truncate(copy, 1_000)
    assert np.array_equal(load_encoder().encode_questions(TEXTS[:1]), sound)
    assert copy.stat().st_size == size
    monkeypatch.setenv("XDG_CACHE_HOME", str(copy))  # a file, under which nothing can be made
    assert np.array_equal(load_encoder().encode_questions(TEXTS[:1]), sound)


def test_the_default_scale_is_that_of_the_default_model():
    assert measure_scale(load_encoder()).unit == pytest.approx(DEFAULT_UNIT, abs=1e-3)


def test_a_cached_model_needs_neither_the_hub_client_nor_torch():
    load_encoder()
    script = (
        "import sys; from changegraph.embeddings.encoders import load_encoder; load_encoder();"
        "assert not {'huggingface_hub', 'torch'} & set(sys.modules)"
    )
    subprocess.run([sys.executable, "-c", script], check=True)


def test_no_model_to_be_had_names_the_remedy(no_model):
    with pytest.raises(ModelError, match="copy the model"):
        load_encoder()


def test_another_model_names_the_missing_extra(monkeypatch):
    monkeypatch.setitem(sys.modules, "sentence_transformers", None)
    with pytest.raises(MissingExtraError, match="sentence-transformers"):
        load_encoder("mill/model")


@pytest.fixture
def hub(monkeypatch, tmp_path):
    """A hub of one file. Yields the list of its downloads."""
    from huggingface_hub import constants

    downloads = []

    class Handler(BaseHTTPRequestHandler):
        def do_HEAD(self):
            self.send_response(200)
            self.send_header("X-Repo-Commit", FILE.revision)
            self.send_header("ETag", f'"{FILE.sha256}"')
            self.send_header("Content-Length", str(FILE.size))
            self.end_headers()

        def do_GET(self):
            if self.path.endswith(FILE.name):
                downloads.append(self.path)
            self.do_HEAD()
            self.wfile.write(CONTENT)

        def log_message(self, *arguments):
            pass

    server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
    threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
    address = f"http://127.0.0.1:{server.server_port}"
    monkeypatch.setenv("HF_HUB_CACHE", str(tmp_path))
    monkeypatch.setattr(constants, "HF_HUB_OFFLINE", False)
    monkeypatch.setattr(constants, "ENDPOINT", address)
    monkeypatch.setattr(
        constants, "HUGGINGFACE_CO_URL_TEMPLATE", address + "/{repo_id}/resolve/{revision}/{filename}"
    )
    yield downloads
    server.shutdown()
    server.server_close()


@pytest.mark.parametrize("damaged", [CONTENT[:100], bytes(len(CONTENT))], ids=["cut short", "zeroed"])
def test_a_damaged_download_mends_itself(hub, damaged):
    path = obtain(FILE, verify=True)
    obtain(FILE, verify=True)
    assert len(hub) == 1
    path.write_bytes(damaged)
    assert obtain(FILE, verify=True).read_bytes() == CONTENT
    assert len(hub) == 2


@pytest.mark.sentence_transformers
def test_both_encoders_give_the_same_vectors():
    pytest.importorskip("sentence_transformers")
    theirs = load_encoder("sentence-transformers/all-MiniLM-L6-v2").encode_passages(TEXTS)
    assert (theirs * load_encoder().encode_passages(TEXTS)).sum(axis=1).min() > 0.9999


@pytest.mark.sentence_transformers
def test_a_local_folder_is_a_model(tmp_path):
    library = pytest.importorskip("sentence_transformers")
    with pytest.raises(ModelError, match="holds no model"):
        load_encoder(str(tmp_path))
    library.SentenceTransformer("sentence-transformers/all-MiniLM-L6-v2").save(str(tmp_path))
    assert load_encoder(str(tmp_path)).encode_questions(TEXTS[:1]).shape == (1, 384)


@pytest.mark.sentence_transformers
def test_e5_gets_its_prefixes():
    library = pytest.importorskip("sentence_transformers")
    ours, plain = load_encoder("intfloat/e5-small-v2"), library.SentenceTransformer("intfloat/e5-small-v2")
    assert ours.encode_questions(["grain"])[0] @ plain.encode("query: grain") > 0.9999
    assert ours.encode_passages(["grain"])[0] @ plain.encode("passage: grain") > 0.9999
