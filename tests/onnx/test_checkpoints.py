"""Trained checkpoints from Hugging Face. Set QBOARD_TEST_CHECKPOINTS=1, and install timm and tokenizers."""

import os
import shutil

import numpy as np
import pytest
from peers import check_float_and_int8, run_onnxruntime

pytestmark = pytest.mark.skipif(not os.environ.get("QBOARD_TEST_CHECKPOINTS"), reason="downloads 140 MB")

SENTENCES = [
    "The kettle has just boiled.",
    "Trains to the coast leave from the second platform every twenty minutes.",
    "Why does the cache miss so often?",
    "She planted three rows of beans behind the shed.",
]


def test_resnet18_from_pytorch(qboard, networks, tmp_path):
    import timm
    import torch

    model = timm.create_model("resnet18.a1_in1k", pretrained=True).eval()
    path = tmp_path / "resnet18.onnx"
    torch.onnx.export(model, (torch.zeros(1, 3, 224, 224),), path, input_names=["image"], dynamo=False)
    photographs = torch.from_numpy(np.load(networks / "mobilenetv1_person/eval_inputs.npy")[:8])
    images = torch.nn.functional.interpolate(photographs, size=224, mode="bilinear")
    mean, deviation = (torch.tensor(model.pretrained_cfg[key]).view(3, 1, 1) for key in ("mean", "std"))
    inputs = {"image": ((images - mean) / deviation).numpy()}
    check_float_and_int8(qboard, path, inputs, run_onnxruntime(path, inputs))


def test_minilm_with_padded_sentences(qboard, tmp_path):
    from huggingface_hub import hf_hub_download
    from tokenizers import Tokenizer

    repository = "Xenova/all-MiniLM-L6-v2"
    path = shutil.copy(hf_hub_download(repository, "onnx/model.onnx"), tmp_path)
    tokenizer = Tokenizer.from_file(hf_hub_download(repository, "tokenizer.json"))
    tokenizer.enable_padding(length=24)
    sentences = tokenizer.encode_batch(SENTENCES)
    inputs = {
        "input_ids": np.array([sentence.ids for sentence in sentences]),
        "attention_mask": np.array([sentence.attention_mask for sentence in sentences]),
        "token_type_ids": np.array([sentence.type_ids for sentence in sentences]),
    }
    check_float_and_int8(qboard, path, inputs, run_onnxruntime(path, inputs))
