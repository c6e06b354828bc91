#!/usr/bin/env python3
"""Trains the demo network on Fashion-MNIST, and writes its weights and sample data.

Needs PyTorch, safetensors and Debian's dataset-fashion-mnist. The layers and their
names match configs/networks/fashion_cnn.yaml.
"""

import argparse
import gzip
from pathlib import Path

import numpy as np
import torch
from numpy.typing import NDArray
from safetensors.torch import save_file
from torch import Tensor, nn
from torch.nn import functional

EPOCHS = 6
BATCH = 128
TEST_IMAGES = 500
CALIBRATION_IMAGES = 100
WHITE = 255.0

Bytes = NDArray[np.uint8]


class ConvNorm(nn.Module):
    def __init__(self, channels: int, filters: int, stride: int = 1) -> None:
        super().__init__()
        self.conv = nn.Conv2d(channels, filters, 3, stride, padding=1, bias=False)
        self.norm = nn.BatchNorm2d(filters)

    def forward(self, x: Tensor) -> Tensor:
        y: Tensor = self.norm(self.conv(x))
        return y


class Residual(nn.Module):
    def __init__(self, channels: int) -> None:
        super().__init__()
        self.first = ConvNorm(channels, channels)
        self.second = ConvNorm(channels, channels)

    def forward(self, x: Tensor) -> Tensor:
        return functional.relu(x + self.second(functional.relu(self.first(x))))


class FashionCnn(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.stem = ConvNorm(1, 16)
        self.block1 = Residual(16)
        self.down = ConvNorm(16, 32, stride=2)
        self.block2 = Residual(32)
        self.fc = nn.Linear(32 * 7 * 7, 10)

    def forward(self, x: Tensor) -> Tensor:
        x = functional.relu(functional.max_pool2d(self.stem(x), 2))
        x = self.block2(functional.relu(self.down(self.block1(x))))
        logits: Tensor = self.fc(x.flatten(1))
        return logits


def read_split(folder: Path, split: str) -> tuple[Bytes, Bytes]:
    def read(name: str, header_bytes: int) -> Bytes:
        data = gzip.decompress((folder / f"{split}-{name}-ubyte.gz").read_bytes())
        return np.frombuffer(data, np.uint8, offset=header_bytes).copy()

    return read("images-idx3", 16).reshape(-1, 1, 28, 28), read("labels-idx1", 8)


def train(model: FashionCnn, images: Bytes, labels: Bytes) -> None:
    inputs, targets = torch.from_numpy(images), torch.from_numpy(labels).long()
    optimizer = torch.optim.AdamW(model.parameters(), weight_decay=0.05)
    steps = EPOCHS * -(-len(inputs) // BATCH)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimizer, 6e-3, total_steps=steps)
    for epoch in range(EPOCHS):
        for batch in torch.split(torch.randperm(len(inputs)), BATCH):
            loss = functional.cross_entropy(model(inputs[batch] / WHITE), targets[batch])
            optimizer.zero_grad()
            torch.autograd.backward(loss)
            optimizer.step()
            schedule.step()
        print(f"epoch {epoch + 1} of {EPOCHS}", flush=True)


def count_correct(model: FashionCnn, images: Bytes, labels: Bytes) -> int:
    parts = torch.split(torch.from_numpy(images), BATCH)
    logits = torch.cat([model(part.float()) for part in parts])
    return int((logits.argmax(1).numpy() == labels).sum())


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, default=Path("/usr/share/datasets/fashion-mnist"))
    parser.add_argument("--out", type=Path, required=True, help="folder to write into")
    args = parser.parse_args()

    torch.manual_seed(0)
    torch.set_num_threads(1)
    train_images, train_labels = read_split(args.data, "train")
    test_images, test_labels = read_split(args.data, "t10k")
    model = FashionCnn()
    for parameter in model.parameters():
        if parameter.dim() == 4:
            parameter.data = parameter.data.to(memory_format=torch.channels_last)
    train(model, train_images, train_labels)

    model.eval().requires_grad_(False)
    # The saved network takes raw pixels.
    model.stem.conv.weight.div_(WHITE)
    for count in (len(test_images), TEST_IMAGES):
        correct = count_correct(model, test_images[:count], test_labels[:count])
        print(f"{correct} of the first {count} test images are right")

    args.out.mkdir(parents=True, exist_ok=True)
    tensors = {k: v.contiguous() for k, v in model.state_dict().items() if v.is_floating_point()}
    save_file(tensors, args.out / "weights.safetensors")
    np.save(args.out / "images.npy", test_images[:TEST_IMAGES])
    np.save(args.out / "labels.npy", test_labels[:TEST_IMAGES])
    np.save(args.out / "calibration.npy", train_images[:CALIBRATION_IMAGES])
    np.save(args.out / "calibration_labels.npy", train_labels[:CALIBRATION_IMAGES])


if __name__ == "__main__":
    main()
