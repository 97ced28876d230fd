"""AlexNet, in torchvision's single-tower form."""

from keras import KerasTensor, layers

from fakeface.models.baseline import baseline
from fakeface.models.parts import conv, dense_layers, imagenet_input
from fakeface.models.publishers import torchvision


def trunk(images: KerasTensor) -> KerasTensor:
    x = layers.ZeroPadding2D(2)(imagenet_input(images))
    x = layers.Conv2D(64, 11, 4, activation="relu", name="features.0")(x)
    x = conv(layers.MaxPooling2D(3, 2)(x), 192, 5, "features.3", activation="relu")
    x = layers.MaxPooling2D(3, 2)(x)
    for index, filters in ((6, 384), (8, 256), (10, 256)):
        x = conv(x, filters, 3, f"features.{index}", activation="relu")
    return dense_layers(layers.MaxPooling2D(3, 2)(x), 6, ("classifier.1", "classifier.4"))


ALEXNET = baseline(trunk, torchvision("alexnet-owt-7be5be79.pth"))
