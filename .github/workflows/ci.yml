name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  test:
    runs-on: ubuntu-latest
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v4
        with:
          fetch-depth: 0
      - uses: actions/setup-python@v5
        with:
          python-version: "3.11"
          cache: pip
          cache-dependency-path: requirements/base.txt
      - run: make install
      - name: Show what the pull request changes
        if: github.event_name == 'pull_request'
        env:
          BASE: ${{ github.event.pull_request.base.sha }}
        run: |
          {
            echo "## Params"
            .venv/bin/dvc params diff --md "$BASE"
            echo "## Metrics"
            .venv/bin/dvc metrics diff --md "$BASE"
          } >> "$GITHUB_STEP_SUMMARY"
      - name: Lint, fail on stale metrics, and test
        run: bash .ci/run
