"""Times training steps beside the same network in stock Keras layers, with Keras' own Adam."""

import argparse
from collections.abc import Callable
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from benchmarks.timing import interleaved, write_noise
from fakeface import hardware, params
from fakeface.data.packed import Packed
from fakeface.models import keras
from fakeface.models.registry import MODELS, build_model, spec_of
from fakeface.models.spec import GradientSettings
from fakeface.training.gradient import GradientTrainer
from fakeface.training.runtime import choose_runtime
from fakeface.training.settings import DeviceSettings

WHOLLY_TRAINED = [name for name in MODELS if name not in ("texture", "mobilenet_v2_transfer")]


def stock(
    name: str, settings: GradientSettings, data: Packed, precision: str
) -> Callable[[], object]:
    images, labels = np.array(data.images("train")), data.labels("train")[:, None]
    model = build_model(name, settings, images.shape[1], precision)
    loss = keras.losses.BinaryCrossentropy(from_logits=True)
    model.compile(keras.optimizers.Adam(settings.learning_rate), loss)
    steps = np.arange(len(images)).reshape(-1, settings.batch_size)
    return lambda: [model.train_on_batch(images[rows], labels[rows]) for rows in steps]


def ours(
    name: str, settings: GradientSettings, data: Packed, precision: str
) -> Callable[[], object]:
    wanted = params.parse(DeviceSettings, {"device": "auto", "precision": precision})
    runtime = choose_runtime(wanted, spec_of(name))
    trainer = GradientTrainer(name, settings, data.images("train").shape[1], runtime, {})
    trainer.start_trial(0)
    trainer.start_phase(settings.phases(1)[0])
    return partial(trainer.epoch, data, np.random.default_rng(0), lambda: None)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("models", nargs="*", default=WHOLLY_TRAINED)
    parser.add_argument("--precisions", nargs="+", default=["auto"], help="of the tuned path")
    parser.add_argument("--stock-bfloat16", action="store_true", help="time that too")
    parser.add_argument("--size", type=int, default=224)
    parser.add_argument("--batch", type=int, default=16)
    parser.add_argument("--steps", type=int, default=2, help="in each round")
    options = parser.parse_args()
    count = options.batch * options.steps
    print(f"Images a second on {hardware.cpu_name()}: batch {options.batch}, size {options.size}\n")

    with TemporaryDirectory() as folder:
        write_noise(Path(folder), (count, 1, 1), options.size)
        data = Packed(Path(folder))
        for index, name in enumerate(options.models):
            settings = params.load(spec_of(name).settings, "model", name)
            assert isinstance(settings, GradientSettings), f"{name} takes no training steps"
            job = name, settings.model_copy(update={"batch_size": options.batch}), data
            contenders = {f"ours, {chosen}": ours(*job, chosen) for chosen in options.precisions}
            if options.stock_bfloat16:
                contenders["stock, bfloat16"] = stock(*job, "bfloat16")
            times = interleaved({"stock": stock(*job, "float32")} | contenders)
            if not index:
                print(f"| model | {' | '.join(times)} |\n|---|{'---:|' * len(times)}")
            usual = times.pop("stock")
            cells = [f"{count / time:.1f} ({usual / time:.2f}×)" for time in times.values()]
            print(f"| `{name}` | {count / usual:.1f} | {' | '.join(cells)} |", flush=True)
            del contenders
            keras.backend.clear_session()


if __name__ == "__main__":
    main()
