# Every listed model runs on every listed data set. docs/params.md explains each setting.
datasets: [demo, demo_video]
models: [lightffdnet_v1, lightffdnet_v2]
checks: [] # robustness, transfer

epochs: 10
trials: 3
seed: 0
split_seed: 0
device: auto # auto, cpu, gpu
gpus: 1 # that share each batch
precision: auto # auto, float32, bfloat16, float16
partial_data: false # true admits a copy with fewer files than its source declares
skip_unreadable: false # true leaves out, and counts, broken images and videos

# `weights` is imagenet, random, or the path of a file or folder.
model:
  lightffdnet_v1: {learning_rate: 0.0001, batch_size: 16, filters: [32, 64]}
  lightffdnet_v2: {learning_rate: 0.0001, batch_size: 16, filters: [32, 64, 128, 256, 512]}
  alexnet: {learning_rate: 0.0001, batch_size: 16, head_rate_factor: 10, weights: imagenet}
  vgg16: {learning_rate: 0.0001, batch_size: 16, head_rate_factor: 10, weights: imagenet}
  vgg19: {learning_rate: 0.0001, batch_size: 16, head_rate_factor: 10, weights: imagenet}
  resnet50: {learning_rate: 0.0001, batch_size: 16, head_rate_factor: 10, weights: imagenet}
  resnet101: {learning_rate: 0.0001, batch_size: 16, head_rate_factor: 10, weights: imagenet}
  googlenet: {learning_rate: 0.0001, batch_size: 16, head_rate_factor: 10, weights: imagenet}
  mobilenet_v2: {learning_rate: 0.0001, batch_size: 16, head_rate_factor: 10, weights: imagenet}
  darknet53: {learning_rate: 0.0001, batch_size: 16, head_rate_factor: 10, weights: imagenet}
  efficientnet_b0: {learning_rate: 0.0001, batch_size: 16, head_rate_factor: 10, weights: imagenet}
  mobilenet_v2_transfer:
    learning_rate: 0.001
    batch_size: 32
    weights: imagenet
    dense_units: 128
    dropout: 0.3
    frozen_share: 0.3 # of the epochs
    fine_tune_blocks: 10
    fine_tune_rate: 0.0001
    rotation: 10 # degrees
    zoom: 0.1
  texture: {weights: imagenet, views: 5}

# How each data set is split and prepared. `scheme` is 70/10/20, 80/20 or official.
dataset:
  demo:
    split: {scheme: 70/10/20, balance: false}
    resize: {size: 96, align: false}
  demo_video:
    split: {scheme: 80/20, balance: true, leak_frames: false}
    resize: {size: 96, align: false}
  hard:
    split: {scheme: 70/10/20, balance: false}
    resize: {size: 224, align: false}
  hard_aligned:
    split: {scheme: 70/10/20, balance: false}
    resize: {size: 224, align: true}
  faces140k:
    split: {scheme: official, balance: false, per_class: {train: 451, val: 65, test: 129}}
    resize: {size: 224, align: false}
  faces140k_native:
    split: {scheme: official, balance: false, per_class: {train: 451, val: 65, test: 400}}
    resize: {size: 256, align: false}
  faces140k_full:
    split: {scheme: official, balance: false}
    resize: {size: 224, align: false}
  ciplab:
    split: {scheme: 80/20, balance: false}
    resize: {size: 224, align: false}
  ffpp:
    split: {scheme: official, balance: true, leak_frames: false}
    resize: {size: 224, align: false}
  ffpp_photos:
    split: {scheme: 80/20, balance: true, leak_frames: false}
    resize: {size: 224, align: false}
  hard_and_140k:
    split: {scheme: official, balance: false}
    resize: {size: 224, align: false}
  all_three:
    split: {scheme: official, balance: false}
    resize: {size: 224, align: false}

# Where each data set's images come from: one entry under folder, kaggle, video, mix or union.
# `fakeface add NAME PATH` writes those of your own files.
folder: {}

kaggle: # `pool` keeps at most that many files of each of the set's folders
  hard: {slug: hamzaboulahia/hardfakevsrealfaces}
  hard_aligned: {slug: hamzaboulahia/hardfakevsrealfaces}
  faces140k: {slug: xhlulu/140k-real-and-fake-faces, pool: 1500}
  faces140k_native: {slug: xhlulu/140k-real-and-fake-faces, pool: 1500}
  faces140k_full: {slug: xhlulu/140k-real-and-fake-faces}
  ciplab: {slug: ciplab/real-and-fake-face-detection}

video: # `layout` is ffpp, celebdf or dfdc
  demo_video: {layout: ffpp, folder: data/videos/demo_video, every: 10, max_frames: null, crop_faces: false, margin: 0.3, size: 128}
  ffpp: {layout: ffpp, folder: data/videos/ffpp, every: 10, max_frames: null, crop_faces: true, margin: 0.3, size: 256}

mix: # the real images of one source and the fakes of another
  ffpp_photos: {real: ciplab, real_count: 1081, fake: ffpp, fake_count: 960}

union: # two data sets together, each split as it is alone
  hard_and_140k: {first: hard, second: faces140k}
  all_three: {first: hard_and_140k, second: ciplab}

ffpp_download:
  methods: [Deepfakes, Face2Face, FaceSwap, NeuralTextures, FaceShifter]
  compression: c23 # raw, c23, c40
  pairs: 500

demo:
  images: {count: 600}
  videos: {pairs: 30}

robustness: # the strengths at which each degradation is tried
  jpeg: [90, 75, 50, 30] # quality
  downscale: [0.75, 0.5, 0.25] # share of each side
  blur: [0.5, 1, 2] # Gaussian sigma, in pixels
  noise: [2, 5, 10] # Gaussian sigma, of 255
  crop: [0.02, 0.05, 0.1] # share cut from each edge
  shift: [0.02, 0.05, 0.1] # share of each side
