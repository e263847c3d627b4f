name: Cards

on:
  push:
    branches: [main, master]
  pull_request:

permissions:
  contents: read

jobs:
  test:
    runs-on: ubuntu-latest
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v4
        with:
          ref: ${{ github.event.pull_request.head.sha }}
          fetch-depth: 0
      - uses: actions/setup-python@v5
        with:
          python-version: "3.15"
      # This must install fable-gallery, and whatever your components import.
      - run: pip install -r requirements.txt
      - run: playwright install --with-deps --only-shell chromium
      - run: fable-gallery check
      - run: mkdocs build --strict
      - run: fable-gallery test
      # An author approves to get the step above green, so the report compares with the merge base.
      - name: Make the report
        if: ${{ !cancelled() && github.event_name == 'pull_request' }}
        env:
          BASE: ${{ github.event.pull_request.base.sha }}
        run: |
          fable-gallery test --against "$(git merge-base "$BASE" HEAD)" --report report || [ $? -eq 1 ]
          cat report/summary.md >> "$GITHUB_STEP_SUMMARY"
      - uses: actions/upload-artifact@v4
        if: ${{ !cancelled() && github.event_name == 'pull_request' }}
        with:
          name: report
          path: report
