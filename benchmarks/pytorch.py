"""LightFFDNet as a PyTorch user would train it. Only the process that does so imports PyTorch."""

from functools import cache
from typing import Any


@cache
def prepared(filters: tuple[int, ...], size: int, count: int, precision: str) -> tuple[Any, ...]:
    """The precision is there so that each gets a model of its own."""
    import torch
    from torch import nn

    layers = []
    for before, after in zip((3, *filters), filters, strict=False):
        convolution = nn.Conv2d(before, after, 3, padding=1, bias=False)
        layers += [convolution, nn.BatchNorm2d(after), nn.ReLU(inplace=True), nn.MaxPool2d(2)]
    features = filters[-1] * (size >> (len(filters) - 1)) ** 2
    model = nn.Sequential(*layers[:-1], nn.Flatten(), nn.Linear(features, 2))
    model = model.to(memory_format=torch.channels_last)
    images = torch.randint(256, (count, size, size, 3), dtype=torch.uint8)
    optimizer = torch.optim.Adam(model.parameters(), 1e-4, fused=True)
    return model, optimizer, images.permute(0, 3, 1, 2), torch.arange(count) % 2


def train(filters: tuple[int, ...], size: int, batch: int, steps: int, precision: str) -> None:
    import torch

    torch.set_flush_denormal(True)  # as TensorFlow does
    model, optimizer, images, labels = prepared(filters, size, batch * steps, precision)
    for pixels, classes in zip(images.split(batch), labels.split(batch), strict=True):
        with torch.autocast("cpu", torch.bfloat16, enabled=precision == "bfloat16"):
            loss = torch.nn.functional.cross_entropy(model(pixels / 128 - 1), classes)
        optimizer.zero_grad()
        loss.backward()
        optimizer.step()
