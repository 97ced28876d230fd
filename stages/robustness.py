"""Tries one trained model on degraded test images."""

from fakeface import params, paths
from fakeface.checks.detector import Detector
from fakeface.checks.outputs import write_check
from fakeface.checks.robustness import Strengths, robustness
from fakeface.data.packed import Packed
from fakeface.data.source import Source
from fakeface.training.settings import DeviceSettings
from stages import run


def main(dataset: str, model: str) -> None:
    strengths = params.load(Strengths, "robustness")
    detector = Detector(paths.model(dataset, model), params.load(DeviceSettings))
    data = Packed(paths.packed(dataset))
    found = robustness(detector, Source(paths.source(dataset)), data.rows("test"), strengths)

    conditions = {"clean": found["clean"]}
    for kind, results in found["degradations"].items():
        # DVC joins nested names with a dot, so a name cannot hold one.
        conditions |= {f"{kind}_{r['strength']:g}".replace(".", "_"): r for r in results}
    write_check(dataset, f"{model}.robustness", found, conditions, data.info["marks"])


if __name__ == "__main__":
    run(main)
