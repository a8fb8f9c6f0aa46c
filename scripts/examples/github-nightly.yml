# Copy this to .github/workflows/ in a copy of clleak's repository. Each driver keeps its nights and
# its baseline in the Actions cache. A partial version follows that series' newest release.
# A pull request needs no baseline: it fails on any cause that known.txt, beside this file, does not
# list.
name: OpenCL leaks

on:
  pull_request:
  schedule:
    - cron: "17 2 * * *"
  workflow_dispatch:
    inputs:
      accept:
        description: A scenario whose latest results become the baseline first, or "all"
        required: false
      note:
        description: Why, such as the ticket's link
        required: false

permissions:
  contents: read

concurrency: clleak-${{ github.event.pull_request.number || 'nightly' }}

jobs:
  nightly:
    runs-on: ubuntu-24.04
    timeout-minutes: 180
    strategy:
      fail-fast: false
      matrix:
        driver: ["pocl=6", "pocl=7", "intel=2026"]
    env:
      DRIVER: ${{ matrix.driver }}
    steps:
      - uses: actions/checkout@v6

      - name: Build clleak
        run: |
          sudo apt-get update
          sudo apt-get install -y cmake ninja-build pkg-config libglib2.0-dev libjansson-dev \
            libcsv-dev libdw-dev libarchive-dev libjemalloc-dev ocl-icd-opencl-dev gnuplot-nox
          cmake -B build -G Ninja -DBUILD_TESTING=OFF
          cmake --build build

      - uses: mamba-org/setup-micromamba@v3

      - name: Install the driver
        run: scripts/fetch-driver "$DRIVER" "$RUNNER_TEMP/driver"

      - name: Gate the pull request
        if: github.event_name == 'pull_request'
        run: >
          build/bin/clleak run all --driver "$RUNNER_TEMP/driver" -o pull-request
          --known scripts/examples/known.txt --fail-on leak,crash,timeout,error
          --junit clleak.xml --markdown "$GITHUB_STEP_SUMMARY"

      - name: Restore the earlier nights
        if: github.event_name != 'pull_request'
        uses: actions/cache/restore@v5
        with:
          path: nights
          key: nights/${{ matrix.driver }}/${{ github.run_id }}-${{ github.run_attempt }}
          restore-keys: nights/${{ matrix.driver }}/

      - name: Accept
        if: inputs.accept != ''
        env:
          SCENARIO: ${{ inputs.accept }}
          NOTE: ${{ inputs.note }}
        run: build/bin/clleak accept ${NOTE:+--note "$NOTE"} -- nights "$SCENARIO"

      # Each job gets a new machine, so the label is what keeps the nights in one series.
      - name: Measure
        if: github.event_name != 'pull_request'
        run: >
          build/bin/clleak nightly nights --driver "$RUNNER_TEMP/driver" --label "ci-$DRIVER"
          --keep 30 --junit clleak.xml --markdown "$GITHUB_STEP_SUMMARY"

      # Also after a red night, or the regression would not stay open.
      - name: Keep the nights
        if: ${{ !cancelled() && hashFiles('nights/baseline.json') != '' }}
        uses: actions/cache/save@v5
        with:
          path: nights
          key: nights/${{ matrix.driver }}/${{ github.run_id }}-${{ github.run_attempt }}

      - name: Publish the pages
        if: ${{ !cancelled() }}
        uses: actions/upload-artifact@v7
        with:
          name: clleak-${{ matrix.driver }}
          retention-days: 7
          path: |
            nights
            pull-request
            clleak.xml
