# The LightFFDNets paper's whole grid: 60 trainings. It wants a GPU, and has not been run.
params: {epochs: 10, trials: 3}
runs:
  - datasets: [hard, faces140k]
    models:
      [lightffdnet_v1, lightffdnet_v2, alexnet, vgg16, vgg19, resnet50, resnet101, googlenet,
       mobilenet_v2, darknet53]
