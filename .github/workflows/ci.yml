name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

concurrency:
  group: ${{ github.workflow }}-${{ github.ref }}
  cancel-in-progress: true

jobs:
  linux:
    name: All checks, on Linux
    runs-on: ubuntu-24.04
    container:
      image: python:3.11-bookworm # `.ci/run` installs Debian's packages; Ubuntu's Chromium is a snap
      options: --init --shm-size 1g
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v5
        with:
          fetch-depth: 0 # `synapse docs check` reads the history
      - run: git config --global --add safe.directory "$PWD"
      - uses: actions/setup-node@v5
        with:
          node-version: 20
      - uses: mamba-org/setup-micromamba@v2
      - run: .ci/run

  others:
    name: Tests, on ${{ matrix.os }} with Python ${{ matrix.python }}
    runs-on: ${{ matrix.os }}
    timeout-minutes: 60
    strategy:
      fail-fast: false
      matrix:
        os: [macos-15, windows-2025]
        python: ["3.11", "3.13"] # the tests need Kuzu, which has no wheel for 3.14 on these
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-python@v6
        with:
          python-version: ${{ matrix.python }}
      - name: Hide Homebrew's OpenSSL, which a user need not have
        if: runner.os == 'macOS'
        run: rm -f /opt/homebrew/opt/openssl@3
      - name: A plain install indexes
        shell: bash
        run: |
          python -m pip install -q .
          synapse reindex .
          synapse doctor
      - run: python -m pip install -q -c constraints.txt -e ".[dev]"
      - run: python -m pytest -n 2
        env:
          CI: "" # so that a test whose editor, browser or test runner is missing here is skipped
          PYTHONUTF8: "1"
