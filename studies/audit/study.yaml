# What the scores mean: shortcuts, alignment, robustness and transfer.
params: {epochs: 10, trials: 1, partial_data: true}
runs:
  - datasets: [hard, faces140k, ciplab]
    models: [lightffdnet_v1, lightffdnet_v2, mobilenet_v2_transfer, texture]
    checks: [robustness, transfer]
  - datasets: [hard_aligned]
    models: [lightffdnet_v1, lightffdnet_v2, mobilenet_v2_transfer]
