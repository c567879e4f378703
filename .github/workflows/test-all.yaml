name: test-all
on:
  schedule: [{cron: "17 2 * * *"}]
  workflow_dispatch:
permissions: {contents: read}
jobs:
  test-all:
    runs-on: ubuntu-24.04
    timeout-minutes: 180
    steps:
      - uses: actions/checkout@v4
        with: {fetch-depth: 0} # The upgrade test builds the last release.
      - uses: actions/setup-python@v5
        with: {python-version: "3.11"}
      - run: make test-all
