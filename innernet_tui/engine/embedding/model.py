"""The sentence model, all-MiniLM-L6-v2, which runs on this machine's processor, and what is near an intent by it."""

from bisect import bisect_left
from functools import lru_cache
from pathlib import Path

import numpy as np
import onnxruntime
from numpy.typing import NDArray
from tokenizers import Tokenizer, Truncation

from innernet_tui.engine.store import vectors
from innernet_tui.engine.store.projects import Tx
from innernet_tui.engine.store.vectors import DIMENSIONS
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


class _Table:
    """A project's vectors: a row for each piece, with the passages in the order of their ids."""

    def __init__(self, rows: list[tuple[int, bytes]]) -> None:
        self.ids = [id for id, _ in rows]
        self.starts = np.cumsum([0, *(len(data) // DIMENSIONS for _, data in rows)])
        self.matrix = _matrix(b"".join(data for _, data in rows))


def _matrix(packed: bytes) -> NDArray[np.float32]:
    return np.frombuffer(packed, dtype=np.int8).reshape(-1, DIMENSIONS).astype(np.float32)


@lru_cache(maxsize=4)
def _place_for(head: str, progress: vectors.VectorProgress | None) -> list[_Table]:
    """The tables used last, each under what changes whenever it does."""
    return []


class Nearness:
    def __init__(self, tx: Tx, intent: bytes) -> None:
        place = _place_for(tx.trunk.head_hash, vectors.progress(tx))
        if not place:
            place.append(_Table(vectors.every(tx)))
        self._table = place[0]
        # The sums are of whole numbers, so they are exact in any order. `@` would start a thread for each core.
        self._cosines = np.einsum("ij,j->i", self._table.matrix, _matrix(intent)[0]) / SCALE**2

    def nearest(self, count: int) -> list[int]:
        """The ids of the passages with the nearest pieces."""
        table = self._table
        best = np.maximum.reduceat(self._cosines, table.starts[:-1])
        places = np.argpartition(-best, count)[:count] if len(best) > count else range(len(best))
        return [table.ids[place] for place in places]

    def of(self, id: int) -> list[float]:
        """The cosine of each piece of a passage. Empty if it has no vectors yet."""
        table = self._table
        place = bisect_left(table.ids, id)
        if table.ids[place : place + 1] != [id]:
            return []
        return [float(cosine) for cosine in self._cosines[table.starts[place] : table.starts[place + 1]]]
