"""Rewrite a Llama checkpoint for CTranslate2 with NumPy alone (the stock converter needs PyTorch)."""

import json
import shutil
from pathlib import Path
from typing import Any

import numpy as np
from ctranslate2.specs import common_spec, model_spec, transformer_spec
from numpy.typing import NDArray

Bits = NDArray[np.uint16]


class _Bfloat16(model_spec.NumpyVariable):  # type: ignore[misc]
    """Raw bfloat16 bits, which NumPy has no type for. CTranslate2 widens them exactly on loading."""

    @property
    def dtype(self) -> str:
        return "bfloat16"


def convert(checkpoint: Path, destination: Path) -> None:
    """Write the CTranslate2 form of the Hugging Face folder `checkpoint` into `destination`."""
    config = json.loads((checkpoint / "config.json").read_text(encoding="utf-8"))
    vocabulary = json.loads((checkpoint / "tokenizer.json").read_text(encoding="utf-8"))["model"]["vocab"]
    tokens = sorted(vocabulary, key=vocabulary.get)

    spec = _llama_spec(config)
    _fill(spec.decoder, _read_safetensors(checkpoint / "model.safetensors"))
    spec.register_vocabulary(tokens)
    spec.config.bos_token = tokens[config["bos_token_id"]]
    spec.config.eos_token = tokens[config["eos_token_id"]]
    spec.config.unk_token = tokens[0]
    spec.config.layer_norm_epsilon = config["rms_norm_eps"]
    spec.validate()
    # SmolLM2 ties its output layer to its embeddings; a name in place of weights stores them once.
    spec.decoder.projection.weight = "decoder/embeddings/weight"
    spec.save(str(destination))
    shutil.copyfile(checkpoint / "tokenizer.json", destination / "tokenizer.json")


def _llama_spec(config: dict[str, Any]) -> Any:
    heads, key_value_heads = config["num_attention_heads"], config["num_key_value_heads"]
    return transformer_spec.TransformerDecoderModelSpec.from_config(
        config["num_hidden_layers"],
        heads,
        activation=common_spec.Activation.SWISH,
        pre_norm=True,
        ffn_glu=True,
        rms_norm=True,
        rotary_dim=0,
        rotary_interleave=False,
        rotary_base=config["rope_theta"],
        num_heads_kv=None if key_value_heads == heads else key_value_heads,
    )


def _fill(decoder: Any, tensors: dict[str, Bits]) -> None:
    def weights(*names: str) -> _Bfloat16:
        parts = [tensors[f"model.{name}.weight"] for name in names]
        return _Bfloat16(np.concatenate(parts) if len(parts) > 1 else parts[0])

    decoder.scale_embeddings = False
    decoder.embeddings.weight = decoder.projection.weight = weights("embed_tokens")
    decoder.layer_norm.gamma = weights("norm")
    for index, layer in enumerate(decoder.layer):
        at = f"layers.{index}"
        layer.self_attention.layer_norm.gamma = weights(f"{at}.input_layernorm")
        layer.self_attention.linear[0].weight = weights(*(f"{at}.self_attn.{part}_proj" for part in "qkv"))
        layer.self_attention.linear[1].weight = weights(f"{at}.self_attn.o_proj")
        layer.ffn.layer_norm.gamma = weights(f"{at}.post_attention_layernorm")
        layer.ffn.linear_0.weight = weights(f"{at}.mlp.gate_proj")
        layer.ffn.linear_0_noact.weight = weights(f"{at}.mlp.up_proj")
        layer.ffn.linear_1.weight = weights(f"{at}.mlp.down_proj")


def _read_safetensors(path: Path) -> dict[str, Bits]:
    """Map each tensor from disk. The safetensors library can't hand bfloat16 to NumPy."""
    with path.open("rb") as file:
        header_size = int.from_bytes(file.read(8), "little")
        header = json.loads(file.read(header_size))
    header.pop("__metadata__", None)
    body = np.memmap(path, dtype=np.uint8, mode="r", offset=8 + header_size)
    tensors = {}
    for name, entry in header.items():
        if entry["dtype"] != "BF16":
            raise ValueError(f"{name} is {entry['dtype']}, not BF16")
        start, end = entry["data_offsets"]
        tensors[name] = body[start:end].view(np.uint16).reshape(entry["shape"])
    return tensors
