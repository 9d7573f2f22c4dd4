"""Rewrite a SmolLM or Granite checkpoint as Q8_0 GGUF with NumPy alone (llama.cpp's own converter needs PyTorch)."""

import json
import math
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import gguf
import numpy as np
from numpy.typing import NDArray

_Q8_0 = gguf.GGMLQuantizationType.Q8_0
_ROWS_AT_ONCE = 2048  # keeps the memory small: SmolLM3's embeddings alone are 1 GB as float32


@dataclass(frozen=True)
class _Family:
    architecture: gguf.MODEL_ARCH
    pre_tokenizer: str
    before_role: str = "<|im_start|>"  # ChatML
    after_role: str = "\\n"
    after_text: str = "<|im_end|>\\n"
    reply_opening: str = ""

    @property
    def chat_template(self) -> str:
        """It holds the turns alone. The publishers' templates add a system prompt, and some add today's date."""
        turn = (
            f"'{self.before_role}' + message['role'] + '{self.after_role}' + message['content'] + '{self.after_text}'"
        )
        reply = f"'{self.before_role}assistant{self.after_role}{self.reply_opening}'"
        return (
            "{% for message in messages %}{{ " + turn + " }}{% endfor %}"
            "{% if add_generation_prompt %}{{ " + reply + " }}{% endif %}"
        )


_NO_THOUGHTS = "<think>\\n\\n</think>\\n"  # or it would think first
_FAMILIES = {
    "llama": _Family(gguf.MODEL_ARCH.LLAMA, "smollm"),
    "smollm3": _Family(gguf.MODEL_ARCH.SMOLLM3, "smaug-bpe", reply_opening=_NO_THOUGHTS),
    "granite": _Family(gguf.MODEL_ARCH.GRANITE, "refact", "<|start_of_role|>", "<|end_of_role|>", "<|end_of_text|>\\n"),
}


@dataclass(frozen=True)
class _Tensor:
    name: str
    shape: tuple[int, ...]
    file: Path
    offset: int

    def read_rows(self, start: int, count: int) -> NDArray[np.float32]:
        """NumPy has no bfloat16, which is the upper half of a float32."""
        width = self.shape[-1]
        bits = np.fromfile(self.file, np.uint16, count * width, offset=self.offset + 2 * start * width)
        return (bits.astype(np.uint32) << 16).view(np.float32).reshape(count, width)


def convert(checkpoint: Path, destination: Path, progress: Callable[[int, int], None]) -> None:
    """Convert the Hugging Face folder `checkpoint`. `progress` gets the weights done and in all, and may raise."""
    config = json.loads((checkpoint / "config.json").read_text(encoding="utf-8"))
    family = _FAMILIES[config["model_type"]]
    tensors = [tensor for file in sorted(checkpoint.glob("*.safetensors")) for tensor in _list_tensors(file)]
    names = gguf.get_tensor_name_map(family.architecture, config["num_hidden_layers"])

    writer = gguf.GGUFWriter(destination, gguf.MODEL_ARCH_NAMES[family.architecture])
    try:
        _describe_network(writer, config)
        _describe_tokenizer(writer, checkpoint, config, family)
        for tensor in tensors:
            _announce(writer, tensor, names[tensor.name.removesuffix(".weight")] + ".weight")
        writer.write_header_to_file()
        writer.write_kv_data_to_file()
        writer.write_ti_data_to_file()

        done, total = 0, sum(math.prod(tensor.shape) for tensor in tensors)
        for tensor in tensors:
            writer.write_tensor_data(_converted(tensor, config))
            done += math.prod(tensor.shape)
            progress(done, total)
    finally:
        writer.close()


def _describe_network(writer: gguf.GGUFWriter, config: dict[str, Any]) -> None:
    writer.add_file_type(gguf.LlamaFileType.MOSTLY_Q8_0)
    writer.add_block_count(config["num_hidden_layers"])
    writer.add_context_length(config["max_position_embeddings"])
    writer.add_embedding_length(config["hidden_size"])
    writer.add_feed_forward_length(config["intermediate_size"])
    writer.add_head_count(config["num_attention_heads"])
    writer.add_head_count_kv(config["num_key_value_heads"])
    writer.add_rope_freq_base(config["rope_theta"])
    writer.add_rope_dimension_count(config["hidden_size"] // config["num_attention_heads"])
    writer.add_layer_norm_rms_eps(config["rms_norm_eps"])
    if config["model_type"] == "granite":
        writer.add_attention_scale(config["attention_multiplier"])
        writer.add_embedding_scale(config["embedding_multiplier"])
        writer.add_residual_scale(config["residual_multiplier"])
        writer.add_logit_scale(config["logits_scaling"])


def _describe_tokenizer(writer: gguf.GGUFWriter, checkpoint: Path, config: dict[str, Any], family: _Family) -> None:
    tokenizer = json.loads((checkpoint / "tokenizer.json").read_text(encoding="utf-8"))
    tokens = {number: (text, gguf.TokenType.NORMAL) for text, number in tokenizer["model"]["vocab"].items()}
    for added in tokenizer["added_tokens"]:
        kind = gguf.TokenType.CONTROL if added["special"] else gguf.TokenType.USER_DEFINED
        tokens[added["id"]] = (added["content"], kind)
    texts, kinds = zip(*(tokens[number] for number in range(config["vocab_size"])), strict=True)

    writer.add_tokenizer_model("gpt2")
    writer.add_tokenizer_pre(family.pre_tokenizer)
    writer.add_token_list(texts)
    writer.add_token_types(kinds)
    writer.add_token_merges([_merge_text(merge) for merge in tokenizer["model"]["merges"]])
    writer.add_eos_token_id(config["eos_token_id"])
    writer.add_add_bos_token(False)
    writer.add_chat_template(family.chat_template)


def _merge_text(merge: str | list[str]) -> str:
    return merge if isinstance(merge, str) else " ".join(merge)


def _announce(writer: gguf.GGUFWriter, tensor: _Tensor, name: str) -> None:
    if len(tensor.shape) == 1:
        writer.add_tensor_info(name, tensor.shape, np.dtype(np.float32), 4 * tensor.shape[0])
    else:
        packed = gguf.quant_shape_to_byte_shape(tensor.shape, _Q8_0)
        writer.add_tensor_info(name, packed, np.dtype(np.uint8), math.prod(packed), _Q8_0)


def _converted(tensor: _Tensor, config: dict[str, Any]) -> NDArray[Any]:
    if len(tensor.shape) == 1:
        return tensor.read_rows(0, 1).ravel()
    rows = tensor.shape[0]
    packed = np.empty(gguf.quant_shape_to_byte_shape(tensor.shape, _Q8_0), np.uint8)
    for start in range(0, rows, _ROWS_AT_ONCE):
        count = min(_ROWS_AT_ONCE, rows - start)
        packed[start : start + count] = gguf.quants.quantize(tensor.read_rows(start, count), _Q8_0)
    if "q_proj" in tensor.name:
        return _interleave_halves(packed, config["num_attention_heads"])
    if "k_proj" in tensor.name:
        return _interleave_halves(packed, config["num_key_value_heads"])
    return packed


def _interleave_halves(rows: NDArray[np.uint8], heads: int) -> NDArray[np.uint8]:
    """llama.cpp rotates neighbouring rows of a head, where Hugging Face rotates its two halves."""
    return rows.reshape(heads, 2, -1, rows.shape[1]).swapaxes(1, 2).reshape(rows.shape)


def _list_tensors(file: Path) -> list[_Tensor]:
    """Read the safetensors header ourselves, since that library can't hand bfloat16 to NumPy."""
    with file.open("rb") as opened:
        header_size = int.from_bytes(opened.read(8), "little")
        if header_size > file.stat().st_size:
            raise ValueError(f"{file.name} is not a safetensors file")
        header = json.loads(opened.read(header_size))
    header.pop("__metadata__", None)
    tensors = []
    for name, entry in header.items():
        if entry["dtype"] != "BF16":
            raise ValueError(f"{name} is {entry['dtype']}, not BF16")
        tensors.append(_Tensor(name, tuple(entry["shape"]), file, 8 + header_size + entry["data_offsets"][0]))
    return tensors
