# data/dvc.yaml holds the stages that make data/sources/<dataset>.
stages:
  check_names:
    cmd: python -m stages.check_names
    deps: [stages/check_names.py, fakeface/files.py, fakeface/selection.py]
    params: [datasets, models, checks]
    outs: [data/names_checked]

  split:
    foreach: ${datasets}
    do:
      cmd: python -m stages.split ${item}
      deps:
        - data/names_checked
        - data/sources/${item}
        - stages/split.py
        - fakeface/files.py
        - fakeface/data/duplicates.py
        - fakeface/data/images.py
        - fakeface/data/sampling.py
        - fakeface/data/similarity.py
        - fakeface/data/source.py
        - fakeface/data/splits.py
        - fakeface/data/tally.py
      params: ["dataset.${item}.split", split_seed]
      outs: ["data/splits/${item}.csv", "data/splits/${item}.json"]

  resize:
    foreach: ${datasets}
    do:
      cmd: python -m stages.resize ${item}
      deps:
        - data/sources/${item}
        - data/splits/${item}.csv
        - data/splits/${item}.json
        - stages/resize.py
        - fakeface/files.py
        - fakeface/data/faces.py
        - fakeface/data/images.py
        - fakeface/data/messages.py
        - fakeface/data/packing.py
        - fakeface/data/alignment.py
        - fakeface/data/preparation.py
        - fakeface/data/source.py
        - fakeface/data/tally.py
      params: ["dataset.${item}.resize", skip_unreadable]
      outs: ["data/packed/${item}"]

  audit:
    foreach: ${datasets}
    do:
      cmd: python -m stages.audit ${item}
      deps:
        - data/sources/${item}
        - data/splits/${item}.json
        - data/packed/${item}
        - stages/audit.py
        - fakeface/audit
        - fakeface/files.py
        - fakeface/data/images.py
        - fakeface/data/packed.py
        - fakeface/data/source.py
        - fakeface/evaluation/intervals.py
        - fakeface/evaluation/result.py
        - fakeface/evaluation/style.py
      outs: ["data/details/${item}/audit.json", "data/audits/${item}"]
      metrics:
        - metrics/${item}/audit.json: {cache: false}
      plots:
        - plots/${item}/audit/shortcuts.png: {cache: false}

  train:
    matrix: &cells {dataset: "${datasets}", model: "${models}"}
    cmd: python -m stages.train ${item.dataset} ${item.model}
    deps:
      - data/packed/${item.dataset}
      - stages/train.py
      - fakeface/files.py
      - fakeface/hardware.py
      - fakeface/data/degradations.py
      - fakeface/data/images.py
      - fakeface/data/packed.py
      - fakeface/inference
      - fakeface/models
      - fakeface/training
    params: ["model.${item.model}", epochs, trials, seed, device, gpus, precision]
    outs:
      - data/models/${item.dataset}/${item.model}/weights.safetensors
      - data/models/${item.dataset}/${item.model}/card.json
      - data/runs/${item.dataset}/${item.model}

  profile:
    foreach: ${datasets}
    do:
      cmd: python -m stages.profile ${item}
      deps:
        - data/sources/${item}
        - data/packed/${item}
        - stages/profile.py
        - fakeface/files.py
        - fakeface/data/alignment.py
        - fakeface/data/faces.py
        - fakeface/data/images.py
        - fakeface/data/packed.py
        - fakeface/data/source.py
        - fakeface/prediction/finding.py
        - fakeface/prediction/profile.py
        - fakeface/prediction/profiling.py
        - fakeface/prediction/traits.py
        - fakeface/prediction/views.py
      outs: ["data/packed/${item}.profile.json"]

  attach_profile:
    matrix: *cells
    cmd: python -m stages.attach_profile ${item.dataset} ${item.model}
    deps: ["data/packed/${item.dataset}.profile.json", stages/attach_profile.py, fakeface/files.py]
    outs: ["data/models/${item.dataset}/${item.model}/profile.json"]

  evaluate:
    matrix: *cells
    cmd: python -m stages.evaluate ${item.dataset} ${item.model}
    deps:
      - data/runs/${item.dataset}/${item.model}
      - data/models/${item.dataset}/${item.model}/card.json
      - data/packed/${item.dataset}/images.csv
      - data/packed/${item.dataset}/info.json
      - data/details/${item.dataset}/audit.json
      - stages/evaluate.py
      - fakeface/files.py
      - fakeface/data/packed.py
      - fakeface/data/source.py
      - fakeface/evaluation
      - fakeface/report/card.py
      - fakeface/report/score_tables.py
      - fakeface/report/table.py
    outs:
      - data/details/${item.dataset}/${item.model}.json
      - data/models/${item.dataset}/${item.model}/card.md
    metrics:
      - metrics/${item.dataset}/${item.model}.json: {cache: false}
    plots:
      - plots/${item.dataset}/${item.model}/accuracy.csv:
          <<: &lines {cache: false, template: fakeface/evaluation/templates/lines.json}
          x: epoch
          y: accuracy
      - plots/${item.dataset}/${item.model}/loss.csv: {<<: *lines, x: epoch, y: loss}
      - plots/${item.dataset}/${item.model}/roc.csv: {<<: *lines, x: false_alarm_rate, y: recall}
      - plots/${item.dataset}/${item.model}/pr.csv: {<<: *lines, x: recall, y: precision}
      - plots/${item.dataset}/${item.model}/reliability.csv: {<<: *lines, x: probability, y: share_fake}
      - plots/${item.dataset}/${item.model}/confusion.csv:
          {cache: false, template: fakeface/evaluation/templates/confusion.json, x: predicted, y: actual}
      - plots/${item.dataset}/${item.model}/learning.png: {cache: false}
      - plots/${item.dataset}/${item.model}/test.png: {cache: false}

  check:
    matrix: {check: "${checks}", dataset: "${datasets}", model: "${models}"}
    cmd: python -m stages.${item.check} ${item.dataset} ${item.model}
    deps:
      - data/models/${item.dataset}/${item.model}/weights.safetensors
      - data/models/${item.dataset}/${item.model}/card.json
      # The splits hold each image's hash, so they stand for the sources too.
      - data/splits
      - stages/${item.check}.py
      - fakeface/checks
      - fakeface/files.py
      - fakeface/hardware.py
      - fakeface/selection.py
      - fakeface/data/degradations.py
      - fakeface/data/duplicates.py
      - fakeface/data/faces.py
      - fakeface/data/images.py
      - fakeface/data/packed.py
      - fakeface/data/alignment.py
      - fakeface/data/preparation.py
      - fakeface/data/similarity.py
      - fakeface/data/source.py
      - fakeface/evaluation/metrics.py
      - fakeface/inference
      - fakeface/models
      - fakeface/training
    params: [datasets, robustness, device, precision]
    outs: ["data/details/${item.dataset}/${item.model}.${item.check}.json"]
    metrics:
      - metrics/${item.dataset}/${item.model}.${item.check}.json: {cache: false}
    plots:
      - plots/${item.dataset}/${item.model}.${item.check}.csv:
          {cache: false, template: bar_horizontal, x: accuracy, y: condition}

  report:
    cmd: python -m stages.report
    deps:
      - data/details
      - stages/report.py
      - fakeface/files.py
      - fakeface/selection.py
      - fakeface/data/source.py
      - fakeface/evaluation
      - fakeface/report
    params: [datasets, models, checks]
    outs: [report]
