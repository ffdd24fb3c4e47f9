# A nightly check for GitHub Actions. Copy it to .github/workflows/ of a repository that has werender's source in
# werender/ (as a submodule, say), the wallpapers in library/ and their goldens in goldens/.
#
# To approve a night's pictures, download its "report" and run: werender approve report --golden goldens
name: Nightly wallpapers

on:
  schedule:
    - cron: '17 2 * * *'
  workflow_dispatch:

permissions:
  contents: read

jobs:
  shard:
    runs-on: ubuntu-latest
    container: debian:12 # one version of Mesa, night after night
    strategy:
      fail-fast: false
      matrix:
        shard: [1, 2, 3, 4]
    steps:
      - run: apt-get update && apt-get install -y --no-install-recommends ca-certificates git git-lfs make
      - uses: actions/checkout@v4
        with:
          submodules: true
          lfs: true
      - run: werender/scripts/install-packages build && make -C werender -j "$(nproc)"
      - name: Check one share of the library
        env:
          SHARD: ${{ matrix.shard }}/${{ strategy.job-total }}
          REPORT: shard-${{ matrix.shard }}
        run: | # exit code 1 is left for the merge to give
          werender/build/werender regress library --golden goldens --report "$REPORT" --shard "$SHARD" || [ $? = 1 ]
      - uses: actions/upload-artifact@v4
        with:
          name: shard-${{ matrix.shard }}
          path: shard-${{ matrix.shard }}
          retention-days: 1

  merge:
    needs: shard
    runs-on: ubuntu-latest
    container: debian:12
    steps:
      - run: apt-get update && apt-get install -y --no-install-recommends ca-certificates git make
      - uses: actions/checkout@v4
        with:
          submodules: true
      - run: werender/scripts/install-packages build && make -C werender -j "$(nproc)"
      - uses: actions/download-artifact@v4
        with:
          pattern: shard-*
          path: shards
      - run: werender/build/werender merge shards/* -o report
      - if: ${{ !cancelled() }}
        run: cat report/summary.md >>"$GITHUB_STEP_SUMMARY"
      - if: ${{ !cancelled() }}
        uses: actions/upload-artifact@v4
        with:
          name: report
          path: report
