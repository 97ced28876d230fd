# The LightFFDNets paper's comparison, as far as two cores take it: about an hour.
params: {epochs: 10, partial_data: true}
runs:
  - {datasets: [hard, faces140k], models: [lightffdnet_v1, lightffdnet_v2], trials: 3}
  - {datasets: [faces140k], models: [mobilenet_v2], trials: 3}
  - {datasets: [faces140k], models: [resnet50, efficientnet_b0, vgg16], trials: 1}
  - {datasets: [hard, faces140k], models: [texture], trials: 1}
not_run:
  alexnet: &unreachable its ImageNet weights could not be downloaded where the study ran
  vgg19: *unreachable
  resnet101: *unreachable
  googlenet: *unreachable
  darknet53: *unreachable
  hard/vgg16: &slow too slow on two cores for a set that thumbnails solve
  hard/resnet50: *slow
  hard/mobilenet_v2: *slow
