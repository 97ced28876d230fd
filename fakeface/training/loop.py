"""Trains every trial of one model on one data set, going on from a checkpoint if there is one."""

import sys
import time

import numpy as np
from tqdm import tqdm

from fakeface.data.packed import Packed
from fakeface.errors import UserError
from fakeface.models.registry import spec_of
from fakeface.models.store import save_weights
from fakeface.training.calibration import cross_entropy
from fakeface.training.checkpoint import Checkpoint, Progress
from fakeface.training.settings import TrainingSettings
from fakeface.training.trainer import Trainer


class Loop:
    def __init__(
        self, trainer: Trainer, data: Packed, settings: TrainingSettings, checkpoint: Checkpoint
    ) -> None:
        self.trainer, self.data, self.settings = trainer, data, settings
        self.checkpoint = checkpoint
        self.progress = checkpoint.progress()

    def run(self) -> Progress:
        """Leaves the first trial's weights in the checkpoint's folder."""
        trainer, trials, history = self.trainer, self.settings.trials, self.progress.history
        first_trial, finished = (history[-1]["trial"], history[-1]["epoch"]) if history else (0, 0)
        if history:
            print(f"Resuming after epoch {finished} of trial {first_trial + 1}.")
        epochs = sum(len(phase.epochs) for phase in trainer.settings.phases(self.settings.epochs))
        steps = trainer.steps(len(self.data.images("train")))
        with tqdm(
            total=trials * epochs * steps,
            initial=len(history) * steps,
            unit="step",
            smoothing=0.01,
            mininterval=0.5 if sys.stderr.isatty() else 20,
            maxinterval=20,
        ) as bar:
            for trial in range(first_trial, trials):
                self.run_trial(trial, finished if trial == first_trial else 0, bar)
        return self.progress

    def run_trial(self, trial: int, finished: int, bar: tqdm) -> None:
        trainer, seed = self.trainer, self.settings.seed
        trainer.start_trial(int(np.random.default_rng([seed, trial]).integers(2**31)))
        for phase in trainer.settings.phases(self.settings.epochs):
            if not phase.epochs or phase.epochs[-1] < finished:
                continue
            trainer.start_phase(phase)
            if finished in phase.epochs:
                self.checkpoint.restore(trainer.state)
            for epoch in phase.epochs:
                if epoch > finished:
                    bar.set_description(f"trial {trial + 1}, epoch {epoch}", refresh=False)
                    self.run_epoch(trial, epoch, bar)

    def run_epoch(self, trial: int, epoch: int, bar: tqdm) -> None:
        trainer = self.trainer
        started = time.perf_counter()
        random = np.random.default_rng([self.settings.seed, trial, epoch])
        loss, accuracy = trainer.epoch(self.data, random, bar.update)
        logits = {"val": trainer.scorer.logits(self.data.images("val"))}
        if not np.isfinite([loss, *logits["val"]]).all():
            raise UserError(
                f"Training diverged in epoch {epoch}. "
                f"Lower model.{trainer.name}.learning_rate in params.yaml."
            )
        row = {
            "trial": trial,
            "epoch": epoch,
            "train_loss": loss,
            "train_accuracy": accuracy,
            "val_loss": cross_entropy(logits["val"], self.data.labels("val")),
            "val_accuracy": self.accuracy(logits["val"], "val"),
            "seconds": time.perf_counter() - started,
        }

        is_reported = epoch in trainer.settings.reported_epochs(self.settings.epochs)
        draws_test_curve = spec_of(trainer.name).draws_test_curve
        if is_reported or draws_test_curve:
            started = time.perf_counter()
            logits["test"] = trainer.scorer.logits(self.data.images("test"))
            row["images_per_second"] = len(logits["test"]) / (time.perf_counter() - started)
        if draws_test_curve:
            row["test_accuracy"] = self.accuracy(logits["test"], "test")
        if is_reported:
            self.progress.logits |= {f"{trial}/{epoch}/{s}": found for s, found in logits.items()}
        if (trial, epoch) == (0, self.settings.epochs):
            save_weights(trainer.model, self.checkpoint.folder)
        self.progress.history.append(row)
        self.checkpoint.save(self.progress, trainer.state)
        bar.set_postfix_str(f"loss {loss:.3f}, val {row['val_accuracy']:.1%}", refresh=False)

    def accuracy(self, logits: np.ndarray, split: str) -> float:
        return float(np.mean((logits >= 0) == self.data.labels(split)))
