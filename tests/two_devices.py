"""Makes two logical CPU devices pass for GPUs. That needs a process of its own.

`python tests/two_devices.py NAME` runs the function of that name in test_distributed.py.
"""

import sys

import tensorflow as tf


def pose_as_gpus():
    config = tf.config
    cpu = config.list_physical_devices("CPU")[0]
    config.set_visible_devices([], "GPU")
    config.set_logical_device_configuration(cpu, [config.LogicalDeviceConfiguration()] * 2)
    devices, visible = config.list_logical_devices("CPU"), {}
    config.list_physical_devices = lambda kind=None: devices
    config.set_visible_devices = lambda chosen, kind: visible.update({kind: chosen})
    config.list_logical_devices = lambda kind: visible[kind]
    config.experimental.set_memory_growth = lambda *_: None
    config.experimental.get_device_details = lambda _: {"device_name": "A card"}


if __name__ == "__main__":
    pose_as_gpus()
    import test_distributed

    getattr(test_distributed, sys.argv[1])()
