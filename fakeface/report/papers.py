"""The figures that the two papers publish. None of them is ours."""

from dataclasses import dataclass, field


@dataclass(frozen=True)
class Published:
    """Accuracies are fractions. `val`, `test` and `seconds` are keyed by epochs."""

    accuracy: float | None = None  # on the test set, as the paper's tables give it
    f1: float | None = None
    recall: float | None = None
    precision: float | None = None
    val: dict[int, float] = field(default_factory=dict)
    test: dict[int, float] = field(default_factory=dict)
    seconds: dict[int, float] = field(default_factory=dict)


# LightFFDNets, Tables 5 to 10, as printed: validation %, seconds, test %, F1, recall, precision.
AT_10_EPOCHS = {
    "hard": {
        "lightffdnet_v1": (99.22, 66, 99.74, 1, 1, 1),
        "lightffdnet_v2": (99.48, 88, 99.87, 1, 1, 1),
        "vgg16": (99.48, 965, 99.61, 0.9964, 1, 0.9929),
        "vgg19": (99.74, 1156, 100, 1, 1, 1),
        "resnet50": (100, 491, 99.74, 1, 1, 1),
        "resnet101": (99.48, 696, 99.61, 0.9964, 0.9929, 1),
        "googlenet": (100, 256, 99.61, 0.9964, 0.9929, 1),
        "alexnet": (99.74, 78, 99.74, 1, 1, 1),
        "mobilenet_v2": (100, 226, 99.48, 0.9929, 0.9859, 1),
        "darknet53": (100, 851, 99.61, 0.9964, 1, 0.9929),
    },
    "faces140k": {
        "lightffdnet_v1": (70.51, 94, 69.90, 0.7125, 0.8511, 0.6202),
        "lightffdnet_v2": (76.15, 84, 71.19, 0.7454, 0.7113, 0.7829),
        "vgg16": (71.80, 950, 67.96, 0.7402, 0.752, 0.7287),
        "vgg19": (61.28, 1088, 59.95, 0.6075, 0.7647, 0.5039),
        "resnet50": (87.43, 443, 86.05, 0.9004, 0.9262, 0.876),
        "resnet101": (89.49, 921, 84.88, 0.8712, 0.8519, 0.8915),
        "googlenet": (80.77, 144, 74.55, 0.7737, 0.731, 0.8217),
        "alexnet": (77.18, 112, 72.74, 0.7823, 0.7465, 0.8217),
        "mobilenet_v2": (84.62, 227, 83.59, 0.8605, 0.8605, 0.8605),
        "darknet53": (93.08, 851, 92.12, 0.9385, 0.9313, 0.9457),  # printed as 0.99457
    },
}
# The few figures for 3 and 5 epochs that its text gives.
VAL_IN_TEXT = {
    ("hard", "lightffdnet_v1"): {5: 0.9948},
    ("hard", "lightffdnet_v2"): {3: 0.9974, 5: 0.9974},
    ("faces140k", "lightffdnet_v1"): {3: 0.7564},
}
TEST_IN_TEXT = {
    ("hard", "lightffdnet_v2"): {3: 0.9987},
    ("faces140k", "lightffdnet_v1"): {5: 0.7197},
}
# Its tables of validation accuracy and time, of test accuracy, and of F1, recall and precision.
TABLE_NUMBERS = {"hard": (5, 6, 9), "faces140k": (7, 8, 10)}

PUBLISHED = {
    (dataset, model): Published(
        test / 100,
        f1,
        recall,
        precision,
        val=VAL_IN_TEXT.get((dataset, model), {}) | {10: val / 100},
        test=TEST_IN_TEXT.get((dataset, model), {}) | {10: test / 100},
        seconds={10: seconds},
    )
    for dataset, models in AT_10_EPOCHS.items()
    for model, (val, seconds, test, f1, recall, precision) in models.items()
} | {("ffpp_photos", "mobilenet_v2_transfer"): Published(0.9021, 0.9055, 0.8903, 0.9213)}

LIGHTFFDNETS_NOTE = (
    "On hard and faces140k, the paper is “LightFFDNets: Lightweight Convolutional Neural Networks "
    "for Rapid Facial Forgery Detection”. Its accuracies are means of three trials on its own "
    "draw of the images, at 10 epochs unless a column says otherwise."
)
SOURCE_NOTES = dict.fromkeys(AT_10_EPOCHS, LIGHTFFDNETS_NOTE) | {
    "ffpp_photos": "On ffpp_photos, the paper is “Deepfake Image Detection Using Transfer Learning "
    "Techniques”. It splits frames at random, so frames of one video can be on both sides."
}
TIME_NOTE = (
    "The paper's times are from MATLAB on an NVIDIA RTX 3060 Laptop GPU, and do not compare with "
    "times from other hardware."
)
BEST_TRIAL_NOTE = (
    "The paper's Tables 9 and 10 are not comparable with ours as printed. They come from the best "
    "of three trials, while ours are means. Their precision column is really recall, and the "
    "reverse. DarkNet-53's 0.99457 in Table 10 is a misprint of 0.9457."
)


def published(dataset: str, model: str) -> Published:
    """Empty where no paper ran that model on that data set."""
    return PUBLISHED.get((dataset, model), Published())
