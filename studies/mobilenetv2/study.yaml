# The MobileNetV2 paper's model on the three sets of photographs.
params: {epochs: 10, trials: 1, partial_data: true}
runs:
  - {datasets: [ciplab, hard, faces140k], models: [mobilenet_v2_transfer, texture]}
not_run:
  ffpp_photos/mobilenet_v2_transfer: needs FaceForensics++, which its authors give out on request
