# `texture` at the 140k set's own size, clean and degraded, and one model for all three sets.
params:
  epochs: 10
  trials: 1
  partial_data: true
  robustness: {jpeg: [75, 50], downscale: [0.5], blur: [1], noise: [5], crop: [0.05], shift: []}
runs:
  - {datasets: [faces140k_native], models: [texture, lightffdnet_v2], checks: [robustness]}
  - {datasets: [hard, faces140k, ciplab, all_three], models: [texture], checks: [transfer]}
