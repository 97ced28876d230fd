# The sources. Each ends in data/sources/<name>, and runs only if a selected data set needs it.
# They stay out of DVC's cache: it would hold the downloads a second time, and `dvc checkout` and
# `dvc exp apply` fail on a cached output that was never made.
vars: [../params.yaml]
stages:
  make_demo:
    wdir: ..
    cmd: python -m stages.make_demo
    deps: [stages/make_demo.py, fakeface/files.py, fakeface/data/demo, fakeface/data/source.py]
    params: [demo.images]
    outs: [{"data/sources/demo": {cache: false}}]

  make_demo_videos:
    wdir: ..
    cmd: python -m stages.make_demo_videos
    deps: [stages/make_demo_videos.py, fakeface/files.py, fakeface/data/demo]
    params: [demo.videos]
    outs: [{"data/videos/demo_video": {cache: false}}]

  # DVC is slow to track many files, and would expand a ${...} in their path. So a user's folder is
  # no dependency: this stage runs every time, and its output changes when a file does.
  list_folder:
    foreach: ${folder}
    do:
      wdir: ..
      cmd: python -m stages.list_folder ${key}
      deps:
        - stages/list_folder.py
        - fakeface/files.py
        - fakeface/data/images.py
        - fakeface/data/own/listing.py
        - fakeface/data/walking.py
      always_changed: true
      outs: [{"data/sources/${key}.listing": {cache: false}}]

  import_folder:
    foreach: ${folder}
    do:
      wdir: ..
      cmd: python -m stages.import_folder ${key}
      deps:
        - data/sources/${key}.listing
        - stages/import_folder.py
        - fakeface/files.py
        - fakeface/data/faces.py
        - fakeface/data/ffpp/official.py
        - fakeface/data/images.py
        - fakeface/data/messages.py
        - fakeface/data/own
        - fakeface/data/similarity.py
        - fakeface/data/source.py
        - fakeface/data/video
        - fakeface/data/walking.py
      params: ["folder.${key}", skip_unreadable]
      outs: [{"data/sources/${key}": {cache: false}}]

  download_kaggle:
    foreach: ${kaggle}
    do:
      wdir: ..
      cmd: python -m stages.download_kaggle ${key}
      deps:
        - stages/download_kaggle.py
        - fakeface/files.py
        - fakeface/data/copies.py
        - fakeface/data/images.py
        - fakeface/data/kaggle
        - fakeface/data/selection.py
        - fakeface/data/source.py
        - fakeface/data/walking.py
      params: ["kaggle.${key}", partial_data]
      outs: [{"data/sources/${key}": {cache: false}}]

  download_ffpp:
    wdir: ..
    cmd: python -m stages.download_ffpp
    deps:
      - stages/download_ffpp.py
      - fakeface/files.py
      - fakeface/data/copies.py
      - fakeface/data/ffpp
      - fakeface/data/images.py
      - fakeface/data/selection.py
      - fakeface/data/walking.py
    params: [ffpp_download, partial_data]
    outs: [{"data/videos/ffpp": {cache: false}}]

  extract_frames:
    foreach: ${video}
    do:
      wdir: ..
      cmd: python -m stages.extract_frames ${key}
      deps:
        - ${item.folder}
        - stages/extract_frames.py
        - fakeface/files.py
        - fakeface/data/faces.py
        - fakeface/data/ffpp/official.py
        - fakeface/data/images.py
        - fakeface/data/messages.py
        - fakeface/data/source.py
        - fakeface/data/video
        - fakeface/data/walking.py
      params: ["video.${key}", skip_unreadable]
      outs: [{"data/sources/${key}": {cache: false}}]

  mix:
    foreach: ${mix}
    do:
      wdir: ..
      cmd: python -m stages.mix ${key}
      deps:
        - data/sources/${item.real}
        - data/sources/${item.fake}
        - stages/mix.py
        - fakeface/files.py
        - fakeface/data/mix.py
        - fakeface/data/selection.py
        - fakeface/data/source.py
      params: ["mix.${key}", partial_data]
      outs: [{"data/sources/${key}": {cache: false}}]

  union:
    foreach: ${union}
    do:
      wdir: ..
      cmd: python -m stages.union ${key}
      deps:
        - data/sources/${item.first}
        - data/sources/${item.second}
        - stages/union.py
        - fakeface/files.py
        - fakeface/data/duplicates.py
        - fakeface/data/images.py
        - fakeface/data/mix.py
        - fakeface/data/sampling.py
        - fakeface/data/selection.py
        - fakeface/data/similarity.py
        - fakeface/data/source.py
        - fakeface/data/splits.py
        - fakeface/data/tally.py
      params:
        - union.${key}
        - dataset.${item.first}.split
        - dataset.${item.second}.split
        - split_seed
      outs: [{"data/sources/${key}": {cache: false}}]
