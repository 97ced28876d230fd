"""Where the publishers of ImageNet weights keep them."""

from collections.abc import Callable

from fakeface.models.spec import Published


def timm_hub(name: str, revision: str, sha256: str, tensor_name: Callable[[str], str]) -> Published:
    url = f"https://huggingface.co/timm/{name}/resolve/{revision}/model.safetensors"
    return Published(f"{name}.safetensors", url, sha256, tensor_name)


def release_file(url: str, tensor_name: Callable[[str], str] = str) -> Published:
    """A `.pth` file, whose name ends in the start of its SHA-256 by PyTorch's convention."""
    file = url.rpartition("/")[2]
    return Published(file, url, file.removesuffix(".pth").rpartition("-")[2], tensor_name)


def torchvision(file: str, tensor_name: Callable[[str], str] = str) -> Published:
    return release_file(f"https://download.pytorch.org/models/{file}", tensor_name)
