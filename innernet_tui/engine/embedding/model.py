"""The sentence model, all-MiniLM-L6-v2, which runs on this machine's processor."""

from functools import lru_cache
from pathlib import Path

import numpy as np
import onnxruntime
from tokenizers import Tokenizer, Truncation

from innernet_tui.errors import Unavailable
from innernet_tui.text.passages import prose

SCALE = 256  # a unit vector's components are below a half, so one byte holds each

_REPOSITORY = "Xenova/all-MiniLM-L6-v2"
_REVISION = "751bff37182d3f1213fa05d7196b954e230abad9"  # vectors of different weights must never meet
_TOKENIZER, _WEIGHTS = _FILES = "tokenizer.json", "onnx/model_quantized.onnx"
_MOST_TOKENS = 160
_MOST_CHARACTERS = 2000


class Model:
    def __init__(self, folder: Path) -> None:
        self._tokenizer = Tokenizer.from_file(str(folder / _TOKENIZER)).compile()
        onnxruntime.disable_telemetry_events()
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1  # it works beside an editor and a compiler
        self._session = onnxruntime.InferenceSession(folder / _WEIGHTS, options, providers=["CPUExecutionProvider"])

    def vector(self, text: str) -> bytes:
        """One text at a time: in a batch, a quantised model lets each text shift the others' vectors."""
        encodable = text[:_MOST_CHARACTERS].encode(errors="replace").decode()
        tokens = self._tokenizer.encode(prose(encodable), padding=None, truncation=Truncation(_MOST_TOKENS))
        ids = np.array([tokens.ids], dtype=np.int64)
        given = {"input_ids": ids, "attention_mask": np.ones_like(ids), "token_type_ids": np.zeros_like(ids)}
        mean = self._session.run(None, given)[0][0].mean(axis=0)
        return bytes(np.rint(mean * (SCALE / np.linalg.norm(mean))).clip(-127, 127).astype(np.int8))


@lru_cache(maxsize=1)
def load(folder: Path) -> Model:
    if not _is_in(folder):
        raise Unavailable(f"The model is not in {folder}. Run `innernet-tui embed` on that machine to download it.")
    try:
        return Model(folder)
    except Exception:  # neither library's errors have a narrower base
        raise Unavailable(f"Cannot load the model in {folder}. Remove it and run `innernet-tui embed`.") from None


def download(folder: Path) -> None:
    if _is_in(folder):
        return
    from huggingface_hub import hf_hub_download

    try:
        for name in _FILES:
            hf_hub_download(_REPOSITORY, name, revision=_REVISION, local_dir=folder, token=False)
    except Exception as error:  # the hub's, its HTTP client's or the disk's
        raise Unavailable(
            f"Cannot download {_REPOSITORY} from Hugging Face ({type(error).__name__}). "
            f"Try again, or put its {_TOKENIZER} and {_WEIGHTS} in {folder} yourself."
        ) from None


def _is_in(folder: Path) -> bool:
    return all((folder / name).is_file() for name in _FILES)
