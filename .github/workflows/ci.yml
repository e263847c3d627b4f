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
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version-file: .python-version
          cache: pip
          cache-dependency-path: requirements.lock
      - run: scripts/test
      - name: Keep the images of what changed
        if: failure()
        uses: actions/upload-artifact@v4
        with:
          name: screenshot-changes
          path: .fable-gallery/
          include-hidden-files: true
          if-no-files-found: ignore
      - run: scripts/build
        if: ${{ !cancelled() }}
        env:
          SITE_URL: ${{ vars.SITE_URL || format('https://{0}.github.io/{1}/', github.repository_owner, github.event.repository.name) }}
      - uses: actions/upload-pages-artifact@v3
        if: ${{ !cancelled() }}
        with:
          path: site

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
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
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
      - uses: actions/checkout@v4
        with:
          ref: ${{ github.event.pull_request.head.sha }}
          fetch-depth: 0
      - uses: actions/setup-python@v5
        with:
          python-version-file: .python-version
          cache: pip
          cache-dependency-path: requirements.lock
      - run: scripts/setup && scripts/get-browser
      - name: Make the report
        env:
          BASE: ${{ github.event.pull_request.base.sha }}
        # Exit code 1 means differences, which are what the report is for.
        run: |
          .venv/bin/fable-gallery test --against "$(git merge-base "$BASE" HEAD)" --report report || [ $? -eq 1 ]
          cat report/summary.md >> "$GITHUB_STEP_SUMMARY"
      - uses: actions/upload-artifact@v4
        with:
          name: report
          path: report

  publish:
    if: github.event_name == 'push'
    needs: test
    runs-on: ubuntu-latest
    permissions:
      id-token: write
      pages: write
    environment:
      name: github-pages
      url: ${{ steps.pages.outputs.page_url }}
    steps:
      - id: pages
        uses: actions/deploy-pages@v4
