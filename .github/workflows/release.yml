name: Release
on:
  push:
    tags: ["v*"]
permissions:
  contents: write

jobs:
  downloads:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.11"
      - run: make downloads
      - run: gh release create "$GITHUB_REF_NAME" dist/*.zip dist/*.whl dist/SHA256SUMS --notes-file CHANGELOG.md
        env:
          GH_TOKEN: ${{ github.token }}
