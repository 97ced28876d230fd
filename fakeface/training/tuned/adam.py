"""Adam's update as one operation a variable, where Keras makes a dozen passes over it."""

from typing import Any

import tensorflow as tf

from fakeface.training.optimizer import Adam


class FusedAdam(Adam):
    def _backend_update_step(self, grads: Any, variables: Any, learning_rate: Any) -> None:
        # Once a step, not once a variable: tracing a large network is slow enough.
        steps = tf.cast(self.iterations + 1, tf.float32)
        self._shared_inputs = {
            "beta1_power": self.beta_1**steps,
            "beta2_power": self.beta_2**steps,
            "beta1": tf.constant(self.beta_1),
            "beta2": tf.constant(self.beta_2),
            "epsilon": tf.constant(self.epsilon),
        }
        super()._backend_update_step(grads, variables, tf.convert_to_tensor(learning_rate))

    def step(self, gradient: Any, variable: Any, learning_rate: Any) -> None:
        index = self._get_variable_index(variable)
        tf.raw_ops.ResourceApplyAdam(
            var=variable.handle,
            m=self._momentums[index].value.handle,
            v=self._velocities[index].value.handle,
            lr=learning_rate,
            grad=gradient,
            **self._shared_inputs,
        )
