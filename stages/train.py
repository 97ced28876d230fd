"""Trains one model on one data set."""

from contextlib import suppress

from fakeface import params, paths
from fakeface.errors import UserError
from fakeface.inference.network import Network
from fakeface.models import keras
from fakeface.models.registry import spec_of
from fakeface.training.run import train
from fakeface.training.settings import TrainingSettings
from stages import run


def main(dataset: str, model: str) -> None:
    train(
        model,
        params.load(spec_of(model).settings, "model", model),
        params.load(TrainingSettings),
        packed=paths.packed(dataset),
        model_folder=paths.model(dataset, model),
        run_folder=paths.run(dataset, model),
        checkpoints=paths.checkpoint(dataset, model),
    )
    if keras.backend.backend() == "tensorflow":
        with suppress(UserError):  # `predict` will say so, and the training must not be lost
            Network(paths.model(dataset, model))  # compiled now, the first `predict` starts at once


if __name__ == "__main__":
    run(main)
