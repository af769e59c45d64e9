name: Test
on: [push, pull_request]
permissions:
  contents: read

jobs:
  linux:
    runs-on: ubuntu-latest
    container: node:20-bookworm
    steps:
      - run: apt-get update -qq && apt-get install -qq -y python3-venv python3-dev python3-pip
      - uses: actions/checkout@v4
      - run: .ci/run
      - run: make elsewhere

  core-ml:
    runs-on: macos-15
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.11"
      - run: make .venv/has-all
      - run: .venv/bin/pytest tests/export/test_export.py
