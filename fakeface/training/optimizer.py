"""Adam, with a faster rate for a pretrained model's new head."""

from typing import Any

import keras


class Adam(keras.optimizers.Adam):
    def __init__(self, learning_rate: float, head_rate_factor: float = 1.0) -> None:
        super().__init__(learning_rate)
        self.head_rate_factor = head_rate_factor

    def build(self, variables: list[keras.Variable]) -> None:
        super().build(variables)
        self._rate_factors = tuple(
            self.head_rate_factor if variable.path.startswith("head") else 1.0
            for variable in variables
        )

    def update_step(self, gradient: Any, variable: Any, learning_rate: Any) -> None:
        factor = self._rate_factors[self._get_variable_index(variable)]
        self.step(gradient, variable, learning_rate if factor == 1 else learning_rate * factor)

    def step(self, gradient: Any, variable: Any, learning_rate: Any) -> None:
        super().update_step(gradient, variable, learning_rate)
