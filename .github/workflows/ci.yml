name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

concurrency:
  group: ${{ github.workflow }}-${{ github.ref }}
  cancel-in-progress: ${{ github.event_name == 'pull_request' }}

jobs:
  test:
    runs-on: ubuntu-latest
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v7
      - uses: actions/setup-python@v7
        with:
          python-version-file: .python-version
          cache: pip
          cache-dependency-path: requirements.lock
      - uses: actions/setup-node@v7
        with:
          node-version: 26
      - run: .ci/run # It gets PostgreSQL, and then runs scripts/test.
      - name: Keep the images of what changed
        if: failure()
        uses: actions/upload-artifact@v7
        with:
          name: screenshot-changes
          path: .fable-gallery/
          include-hidden-files: true
          if-no-files-found: ignore
      - id: site
        run: scripts/build
        if: ${{ !cancelled() }}
        env:
          SITE_URL: ${{ vars.SITE_URL || format('https://{0}.github.io/{1}/', github.repository_owner, github.event.repository.name) }}
      - uses: actions/upload-artifact@v7
        if: ${{ !cancelled() && steps.site.outcome == 'success' }}
        with:
          name: site
          path: site
          overwrite: true

  # The scripts assume Unix paths and apt, so this job installs into the runner's own Python.
  systems:
    strategy:
      fail-fast: false
      matrix:
        os: [macos-latest, windows-latest]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 30
    defaults:
      run:
        shell: bash
    steps:
      - run: git config --global core.autocrlf false
      - uses: actions/checkout@v7
      - uses: actions/setup-python@v7
        with:
          python-version-file: .python-version
          cache: pip
          cache-dependency-path: requirements.lock
      - name: Install the project and a browser
        run: |
          python -m pip install --no-deps --require-hashes --requirement requirements.lock
          python -m pip install --no-deps --no-build-isolation --editable .
          playwright install chromium --only-shell
      - name: Run an app on the slim install
        run: uv run --no-project --isolated --with ./slim python -I tests/packaging/slim_app.py gallery
      - run: fable-gallery check
      - run: fable-gallery test --all
      - run: mkdocs build
      - run: pytest tests/runtime tests/formats
        env:
          PYTHONUTF8: "1" # The tests read their own files without naming an encoding.

  # An author approves to get the job above green, so this one compares with the merge base.
  review:
    if: github.event_name == 'pull_request'
    runs-on: ubuntu-latest
    timeout-minutes: 20
    steps:
      - uses: actions/checkout@v7
        with:
          ref: ${{ github.event.pull_request.head.sha }}
          fetch-depth: 0
      - uses: actions/setup-python@v7
        with:
          python-version-file: .python-version
          cache: pip
          cache-dependency-path: requirements.lock
      - run: scripts/setup && scripts/get-browser
      - run: .venv/bin/fable-gallery review "$BASE"
        env:
          BASE: ${{ github.event.pull_request.base.sha }}
      - uses: actions/upload-artifact@v7
        if: ${{ !cancelled() }}
        with:
          name: report
          path: report
          overwrite: true

  # This job can write, so it never runs for a fork.
  publish:
    needs: [test, review]
    if: ${{ !cancelled() && (github.event_name == 'push' || github.event.pull_request.head.repo.full_name == github.repository) }}
    runs-on: ubuntu-latest
    timeout-minutes: 15
    permissions:
      contents: write
      pages: write
      pull-requests: write
    steps:
      - uses: actions/checkout@v7
        with:
          persist-credentials: false
      - uses: actions/setup-python@v7
        with:
          python-version-file: .python-version
          cache: pip
          cache-dependency-path: requirements.lock
      - run: scripts/setup
      # A job above may have stopped before it made these, and then the comment says so.
      - uses: actions/download-artifact@v8
        continue-on-error: true
        with:
          name: site
          path: site
      - uses: actions/download-artifact@v8
        if: github.event_name == 'pull_request'
        continue-on-error: true
        with:
          name: report
          path: report
      - run: .venv/bin/fable-gallery publish
        env:
          GITHUB_TOKEN: ${{ github.token }}
