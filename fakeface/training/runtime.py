"""Chooses the device and the precision, and with them stock or tuned layers."""

import os
from collections.abc import Callable
from dataclasses import dataclass

import keras
import numpy as np

from fakeface import hardware
from fakeface.errors import UserError
from fakeface.models.spec import ModelSpec
from fakeface.quiet import native_logs_hidden
from fakeface.training.optimizer import Adam
from fakeface.training.settings import DeviceSettings

Step = Callable[[np.ndarray, np.ndarray], list[float]]  # from a batch to its loss and accuracy


@dataclass(frozen=True)
class Runtime:
    device: str
    precision: str
    hardware: str
    tuned: bool
    gpus: int = 0
    frozen: bool = False  # the model only ever runs as a frozen graph, in the inference engine

    @property
    def layer_precision(self) -> str:
        """The engine lowers the precision itself."""
        return "float32" if self.frozen else self.precision

    def __str__(self) -> str:
        layers = "frozen" if self.frozen else "tuned" if self.tuned else "stock"
        devices = f"{self.gpus} GPUs" if self.gpus > 1 else self.device.upper()
        return f"{devices} ({self.hardware}), {self.precision}, {layers} layers"

    def network(self, model: keras.Model) -> keras.Model:
        """A model of its own to compile or call, on the variables of `model`."""
        if not self.tuned:
            return keras.Model(model.input, model.output)
        from fakeface.training.tuned.rewrite import tune

        return tune(model)

    def step(self, network: keras.Model) -> Step:
        if not self.tuned:
            return network.train_on_batch
        from fakeface.training.tuned.stepping import traced_step

        return traced_step(network)

    def optimizer(self, learning_rate: float, head_rate_factor: float) -> Adam:
        if not self.tuned:
            return Adam(learning_rate, head_rate_factor)
        from fakeface.training.tuned.adam import FusedAdam

        return FusedAdam(learning_rate, head_rate_factor)


def use_xla() -> bool:
    """It is slower on a CPU, and on a GPU it is not deterministic. JAX has nothing else."""
    return keras.backend.backend() == "jax"


def choose_runtime(settings: DeviceSettings, spec: ModelSpec, gpus: int = 1) -> Runtime:
    on_tensorflow = keras.backend.backend() == "tensorflow"
    if gpus > 1 and spec.solved:
        print(f"gpus is {gpus}, but this model takes no steps to share: it uses one device.")
        gpus = 1
    if gpus > 1 and not on_tensorflow:
        raise UserError(
            f"params.yaml: gpus is {gpus}, which needs TensorFlow. Set it to 1, or set "
            "KERAS_BACKEND=tensorflow."
        )
    if gpus > 1 and settings.device == "cpu":
        raise UserError(f"params.yaml: gpus is {gpus}, but device is cpu. Change one of them.")
    gpu = tensorflow_gpu(settings.device, gpus) if on_tensorflow else jax_gpu(settings.device)
    if gpu:
        name, has_bfloat16 = gpu
        best = "bfloat16" if has_bfloat16 else "float16"
        return Runtime("gpu", settings.precision.replace("auto", best), name, False, gpus)

    hidden = os.environ.get("CUDA_VISIBLE_DEVICES") in ("", "-1")
    cards = [] if settings.device == "cpu" or hidden else hardware.nvidia_cards()
    if cards:
        raise UserError(
            f"This machine has an {cards[0]}, but {keras.backend.backend()} cannot use it. Install "
            "the CUDA libraries with `pip install -r requirements/gpu.txt`, and check that the "
            "driver is recent. To train on the CPU, set `device: cpu` in params.yaml."
        )
    if settings.device == "gpu":
        raise UserError("params.yaml: device is gpu, but no GPU was found. Choose auto or cpu.")
    if gpus > 1:
        raise UserError(f"params.yaml: gpus is {gpus}, but no GPU was found. Set it to 1.")
    if settings.precision == "float16":
        raise UserError(
            "params.yaml: precision float16 needs a GPU. Choose auto, float32 or bfloat16."
        )
    best = "bfloat16" if spec.faster_in_bfloat16 and hardware.cpu_has_bfloat16() else "float32"
    precision = settings.precision.replace("auto", best)
    frozen = on_tensorflow and spec.solved
    return Runtime("cpu", precision, hardware.cpu_name(), tuned=on_tensorflow, frozen=frozen)


def tensorflow_gpu(device: str, count: int) -> tuple[str, bool] | None:
    """Sets TensorFlow up. Gives the names of the GPUs in use, if any, and if all have bfloat16."""
    import tensorflow as tf

    tf.get_logger().setLevel("ERROR")
    tf.config.experimental.enable_op_determinism()
    with native_logs_hidden():
        gpus = tf.config.list_physical_devices("GPU")
    if not gpus:
        return None
    if device == "cpu":
        tf.config.set_visible_devices([], "GPU")
        return None
    if count > len(gpus):
        raise UserError(
            f"params.yaml: gpus is {count}, but TensorFlow sees only {len(gpus)}. Lower it, or "
            "check CUDA_VISIBLE_DEVICES."
        )
    tf.config.set_visible_devices(gpus[:count], "GPU")
    for gpu in gpus[:count]:
        tf.config.experimental.set_memory_growth(gpu, True)
    cards = [tf.config.experimental.get_device_details(gpu) for gpu in gpus[:count]]
    names = ", ".join(sorted({card.get("device_name", "GPU") for card in cards}))
    return names, all(card.get("compute_capability", (0,)) >= (8,) for card in cards)


def jax_gpu(device: str) -> tuple[str, bool] | None:
    import jax

    if device == "cpu":
        jax.config.update("jax_platforms", "cpu")
    first = jax.devices()[0]
    if first.platform != "gpu":
        return None
    return first.device_kind, float(first.compute_capability) >= 8
