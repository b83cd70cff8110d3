"""Converts and serves a Llama-shaped model. smollm.py runs this with the packages of .ci/model-requirements.txt."""

import json
import os
import sys
from pathlib import Path


def convert(repository, target):
    import gguf
    import ml_dtypes  # noqa: F401 - teaches numpy the weights' bfloat16
    from huggingface_hub import hf_hub_download
    from safetensors import safe_open

    wanted = ["model.safetensors", "config.json", "tokenizer.json", "tokenizer_config.json"]
    # By name, since a mirror may serve a model's files and not the listing of them.
    [folder] = {Path(hf_hub_download(repository, name)).parent for name in wanted}
    config = json.loads((folder / "config.json").read_text())
    heads = {"q_proj": config["num_attention_heads"], "k_proj": config["num_key_value_heads"]}
    writer = gguf.GGUFWriter(staged := f"{target}.new", "llama")
    writer.add_context_length(config["max_position_embeddings"])
    writer.add_embedding_length(config["hidden_size"])
    writer.add_block_count(config["num_hidden_layers"])
    writer.add_feed_forward_length(config["intermediate_size"])
    writer.add_head_count(heads["q_proj"])
    writer.add_head_count_kv(heads["k_proj"])
    writer.add_rope_freq_base(config["rope_theta"])
    writer.add_layer_norm_rms_eps(config["rms_norm_eps"])

    tokenizer = json.loads((folder / "tokenizer.json").read_text())
    vocabulary, special = tokenizer["model"]["vocab"], {token["content"] for token in tokenizer["added_tokens"]}
    tokens = sorted(vocabulary, key=vocabulary.get)
    writer.add_tokenizer_model("gpt2")
    writer.add_tokenizer_pre("smollm")
    writer.add_token_list(tokens)
    writer.add_token_types([gguf.TokenType.CONTROL if each in special else gguf.TokenType.NORMAL for each in tokens])
    gguf.SpecialVocab(folder, load_merges=True).add_to_gguf(writer)

    names, q8 = (
        gguf.get_tensor_name_map(gguf.MODEL_ARCH.LLAMA, config["num_hidden_layers"]),
        gguf.GGMLQuantizationType.Q8_0,
    )
    with safe_open(folder / "model.safetensors", "numpy") as tensors:
        for name in tensors.keys():  # noqa: SIM118 - it is no mapping
            data = tensors.get_tensor(name).astype("float32")
            # Transformers keeps the halves of each rotated pair apart, and llama.cpp side by side.
            if count := heads.get(name.split(".")[-2]):
                data = data.reshape(count, 2, -1, data.shape[1]).swapaxes(1, 2).reshape(data.shape)
            own_name = names.get_name(name, try_suffixes=(".weight",))
            if data.ndim == 1:
                writer.add_tensor(own_name, data)
            else:
                writer.add_tensor(own_name, gguf.quantize(data, q8), raw_dtype=q8)
    writer.write_header_to_file()
    writer.write_kv_data_to_file()
    writer.write_tensors_to_file()
    writer.close()
    Path(staged).replace(target)


def serve(path, threads):
    """Until standard input ends, so that it never outlives its parent."""
    import xllamacpp

    params = xllamacpp.CommonParams()
    params.model.path = path
    params.hostnames = ["127.0.0.1"]
    params.port, params.n_ctx, params.n_parallel, params.verbosity = 0, 4096, 1, 1
    params.cpuparams.n_threads = params.cpuparams_batch.n_threads = int(threads)
    # On a CPU, flash attention takes most of the time of each token.
    params.flash_attn_type = xllamacpp.llama_flash_attn_type.LLAMA_FLASH_ATTN_TYPE_DISABLED
    # The likeliest token every time, so that a run can be repeated.
    params.sampling.temp = 0
    server = xllamacpp.Server(params)
    print(server.listening_address, flush=True)
    sys.stdin.read()
    os._exit(0)


if __name__ == "__main__":
    {"convert": convert, "serve": serve}[sys.argv[1]](*sys.argv[2:])
