"""Downloads a small chat model and writes it as GGUF, for the tests' llama.cpp server.

Usage: chat_model.py FILE. The converter of llama.cpp would need PyTorch.
"""

import json
import struct
import sys
from typing import Any
from urllib.request import urlopen

import gguf
import numpy as np

MODEL = "https://huggingface.co/HuggingFaceTB/SmolLM2-135M-Instruct/resolve/main/"


def download(name: str) -> bytes:
    with urlopen(MODEL + name) as answer:
        return bytes(answer.read())


def add_vocabulary(writer: gguf.GGUFWriter, config: dict[str, Any]) -> None:
    tokenizer = json.loads(download("tokenizer.json"))
    ids, merges = tokenizer["model"]["vocab"], tokenizer["model"]["merges"]
    tokens, added = sorted(ids, key=ids.get), {it["content"] for it in tokenizer["added_tokens"]}
    writer.add_tokenizer_model("gpt2")
    writer.add_tokenizer_pre("smollm")
    writer.add_token_list(tokens)
    kinds = gguf.TokenType
    writer.add_token_types([kinds.CONTROL if it in added else kinds.NORMAL for it in tokens])
    writer.add_token_merges([it if isinstance(it, str) else " ".join(it) for it in merges])
    writer.add_bos_token_id(config["bos_token_id"])
    writer.add_eos_token_id(config["eos_token_id"])
    writer.add_chat_template(json.loads(download("tokenizer_config.json"))["chat_template"])


def add_weights(writer: gguf.GGUFWriter, config: dict[str, Any]) -> None:
    data = download("model.safetensors")
    start = 8 + struct.unpack_from("<Q", data)[0]
    names = gguf.get_tensor_name_map(gguf.MODEL_ARCH.LLAMA, config["num_hidden_layers"])
    heads = {"q_proj": config["num_attention_heads"], "k_proj": config["num_key_value_heads"]}
    for name, tensor in json.loads(data[8:start]).items():
        if name == "__metadata__":
            continue
        first, last = tensor["data_offsets"]
        halves = np.frombuffer(data[start + first : start + last], np.uint16)
        values = (halves.astype(np.uint32) << 16).view(np.float32).reshape(tensor["shape"])
        # llama.cpp rotates neighbouring pairs of a head, and the original its two halves.
        if count := heads.get(name.split(".")[-2]):
            turned = values.reshape(count, 2, -1, values.shape[1]).swapaxes(1, 2)
            values = turned.reshape(values.shape)
        stored = values.astype(np.float16) if values.ndim == 2 else values
        writer.add_tensor(str(names.get_name(name, [".weight"])), stored)


def main(path: str) -> None:
    config, writer = json.loads(download("config.json")), gguf.GGUFWriter(path, "llama")
    writer.add_block_count(config["num_hidden_layers"])
    writer.add_context_length(config["max_position_embeddings"])
    writer.add_embedding_length(config["hidden_size"])
    writer.add_feed_forward_length(config["intermediate_size"])
    writer.add_head_count(config["num_attention_heads"])
    writer.add_head_count_kv(config["num_key_value_heads"])
    writer.add_layer_norm_rms_eps(config["rms_norm_eps"])
    writer.add_rope_freq_base(config["rope_theta"])
    add_vocabulary(writer, config)
    add_weights(writer, config)
    writer.write_header_to_file()
    writer.write_kv_data_to_file()
    writer.write_tensors_to_file()
    writer.close()


if __name__ == "__main__":
    main(sys.argv[1])
