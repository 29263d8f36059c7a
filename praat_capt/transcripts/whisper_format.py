"""Whisper as OpenAI and most labs publish it, in the format that faster-whisper runs.

CTranslate2's own converter would need torch and transformers, which are ten times the install.
"""

import json
import shutil
import tempfile
from pathlib import Path
from typing import Any

import numpy as np
from ctranslate2.specs import WhisperSpec
from filelock import FileLock
from huggingface_hub import cached_assets_path
from safetensors.numpy import load_file
from tokenizers import Tokenizer

from praat_capt.files import hash_of, stamp

_Weights = dict[str, np.ndarray]


def converted(source: Path) -> Path:
    """A folder in the hub's cache, which is made once."""
    files = sorted(source.glob("model*.safetensors"))
    if not files:
        raise FileNotFoundError("it has neither model.safetensors nor model.bin")
    key = hash_of(ascii([(path.resolve(), stamp(path)) for path in files]).encode())
    target = cached_assets_path("praat-capt", "whisper") / key
    with FileLock(f"{target}.lock"):
        if not target.exists():
            weights = {name: array for path in files for name, array in load_file(path).items()}
            with tempfile.TemporaryDirectory(dir=target.parent) as scratch:
                (partial := Path(scratch, key)).mkdir()
                _spec(source, weights).save(str(partial))
                for name in "tokenizer.json", "preprocessor_config.json":
                    shutil.copyfile(source / name, partial / name)
                partial.rename(target)
    return target


def _spec(source: Path, weights: _Weights) -> WhisperSpec:
    config = json.loads((source / "config.json").read_bytes())
    sizes = (
        f"{half}_{n}" for half in ("encoder", "decoder") for n in ("layers", "attention_heads")
    )
    spec = WhisperSpec(*(config[size] for size in sizes))
    for half, name in (spec.encoder, "model.encoder"), (spec.decoder, "model.decoder"):
        _fill_half(half, weights, name)
    _fill(spec.encoder.conv1, weights, "model.encoder.conv1")
    _fill(spec.encoder.conv2, weights, "model.encoder.conv2")
    spec.decoder.embeddings.weight = weights["model.decoder.embed_tokens.weight"]
    spec.decoder.projection.weight = weights.get("proj_out.weight", spec.decoder.embeddings.weight)
    ids = Tokenizer.from_file(str(source / "tokenizer.json")).get_vocab()
    stamps = [f"<|{n / 50:.2f}|>" for n in range(config["vocab_size"] - len(ids))]
    spec.register_vocabulary([*sorted(ids, key=ids.__getitem__), *stamps])
    spec.config.lang_ids = list(range(ids["<|en|>"], ids["<|translate|>"]))
    spec.config.suppress_ids = config.get("suppress_tokens") or []
    spec.config.suppress_ids_begin = config.get("begin_suppress_tokens") or []
    spec.validate()
    spec.optimize(quantization="int8")
    return spec


def _fill_half(half: Any, weights: _Weights, name: str) -> None:
    half.position_encodings.encodings = weights[f"{name}.embed_positions.weight"]
    _fill_norm(half.layer_norm, weights, f"{name}.layer_norm")
    for number, layer in enumerate(half.layer):
        own = f"{name}.layers.{number}"
        attentions = [(layer.self_attention, f"{own}.self_attn", ["qkv"])]
        if name.endswith("decoder"):
            attentions.append((layer.attention, f"{own}.encoder_attn", ["q", "kv"]))
        for attention, at, fused in attentions:
            for linear, parts in zip(attention.linear, [*fused, ["out"]], strict=True):
                _fill(linear, weights, *(f"{at}.{part}_proj" for part in parts))
            _fill_norm(attention.layer_norm, weights, f"{at}_layer_norm")
        _fill(layer.ffn.linear_0, weights, f"{own}.fc1")
        _fill(layer.ffn.linear_1, weights, f"{own}.fc2")
        _fill_norm(layer.ffn.layer_norm, weights, f"{own}.final_layer_norm")


def _fill(layer: Any, weights: _Weights, *names: str) -> None:
    """Several layers are stacked as one. Whisper's keys have no bias."""
    matrices = [weights[f"{name}.weight"] for name in names]
    zeros = np.zeros(len(matrices[0]), matrices[0].dtype)
    layer.weight = np.concatenate(matrices)
    layer.bias = np.concatenate([weights.get(f"{name}.bias", zeros) for name in names])


def _fill_norm(norm: Any, weights: _Weights, name: str) -> None:
    norm.gamma, norm.beta = weights[f"{name}.weight"], weights[f"{name}.bias"]
