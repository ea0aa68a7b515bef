"""A sentence embedding model, run with ONNX Runtime. Only the `semantic` extra can import this."""

import os
from collections.abc import Sequence
from typing import Final

import numpy as np
import onnxruntime
from blake3 import blake3
from numpy.typing import NDArray
from tokenizers import Tokenizer

from synapse.model.errors import InvalidInputError, SynapseError

DEFAULT_MODEL: Final = "Xenova/all-MiniLM-L6-v2"
_TOKENIZER, _WEIGHTS = "tokenizer.json", "onnx/model.onnx"
_MOST_TOKENS = 96


class Encoder:
    """`fingerprint` tells apart models whose vectors cannot be compared. Threads may share one."""

    def __init__(self, folder: str | None) -> None:
        """The model in `folder`, or the default one, which is downloaded the first time."""
        tokenizer, weights = _downloaded() if folder is None else _files_in(folder)
        options = onnxruntime.SessionOptions()
        options.log_severity_level = 4
        options.add_session_config_entry("session.intra_op.allow_spinning", "0")
        try:
            self.fingerprint = blake3().update_mmap(tokenizer).update_mmap(weights).hexdigest(16)
            self._tokenizer = Tokenizer.from_file(tokenizer).compile()
            self._session = onnxruntime.InferenceSession(weights, options, ["CPUExecutionProvider"])
            self.width = self.encode(["a trial"]).shape[1]
        except Exception as error:  # neither library has a common class for its errors
            raise InvalidInputError(
                f"cannot use {weights} as a sentence embedding model: {error}"
            ) from error

    def encode(self, texts: Sequence[str]) -> NDArray[np.float32]:
        """A row of length one for each text: the mean over its tokens."""
        rows = [self._tokens(text) for text in texts]
        ids = np.zeros((len(rows), max(map(len, rows))), np.int64)
        mask = np.zeros_like(ids)
        for place, row in enumerate(rows):
            ids[place, : len(row)], mask[place, : len(row)] = row, 1
        given = {"input_ids": ids, "attention_mask": mask, "token_type_ids": np.zeros_like(ids)}
        feed = {wanted.name: given[wanted.name] for wanted in self._session.get_inputs()}
        output = self._session.run(None, feed)[0]
        pooled = (output * mask[:, :, None]).sum(axis=1) if output.ndim == 3 else output
        lengths = np.linalg.norm(pooled, axis=1, keepdims=True)
        return np.asarray(pooled / np.maximum(lengths, 1e-9), np.float32)

    def _tokens(self, text: str) -> list[int]:
        ids = self._tokenizer.encode(text, padding=None, truncation=None).ids
        return ids if len(ids) <= _MOST_TOKENS else ids[: _MOST_TOKENS - 1] + ids[-1:]


def _files_in(folder: str) -> tuple[str, str]:
    tokenizer = os.path.join(folder, _TOKENIZER)
    for name in _WEIGHTS, os.path.basename(_WEIGHTS):
        if os.path.isfile(weights := os.path.join(folder, name)) and os.path.isfile(tokenizer):
            return tokenizer, weights
    raise InvalidInputError(
        f"{folder} holds no model: it needs {_TOKENIZER}, and model.onnx or {_WEIGHTS}"
    )


def _downloaded() -> tuple[str, str]:
    from huggingface_hub import hf_hub_download, try_to_load_from_cache
    from huggingface_hub.utils.tqdm import are_progress_bars_disabled as are_off
    from huggingface_hub.utils.tqdm import disable_progress_bars, enable_progress_bars

    def fetch(name: str) -> str:
        cached = try_to_load_from_cache(DEFAULT_MODEL, name)
        return cached if isinstance(cached, str) else hf_hub_download(DEFAULT_MODEL, name)

    if were_on := not are_off():
        disable_progress_bars()
    try:
        return fetch(_TOKENIZER), fetch(_WEIGHTS)
    except Exception as error:  # those of the hub, of its HTTP client and of the disk
        raise SynapseError(
            f"cannot download {DEFAULT_MODEL} from Hugging Face: {error};"
            " `--model` names a folder that holds a model"
        ) from error
    finally:
        if were_on:
            enable_progress_bars()
