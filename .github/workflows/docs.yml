name: docs

on:
  pull_request:
  push:
    branches: ["main"]
    tags: ["v*"]

permissions:
  contents: read

# A pull request's newer run replaces its older one. Pushes take turns, as they add to one branch.
concurrency:
  group: docs-${{ github.event.pull_request.number || 'publish' }}
  cancel-in-progress: ${{ github.event_name == 'pull_request' }}

env:
  # The folder that doxproof_receipts names.
  RECEIPTS: "examples/receipts"

jobs:
  # All that a machine with no GPU can check. A pull request ends here.
  build:
    runs-on: ubuntu-latest
    timeout-minutes: 60
    outputs:
      shards: ${{ steps.stale.outputs.shards }}
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-python@v6
        with:
          python-version: "3.12"
      - name: Install nox
        run: "python -m pip install uv nox"
      - run: nox -s docs -- --report "$RUNNER_TEMP/report.json"
      - name: Share the stale examples out
        id: stale
        # Twenty examples to a shard, and four shards at most.
        run: |
          stale=$(jq '[.examples[] | select(.status == "unverified")] | length' "$RUNNER_TEMP/report.json")
          echo "shards=$(jq -nc "[range(1; 1 + ([$stale / 20 | ceil, 4] | min))]")" >> "$GITHUB_OUTPUT"
      - if: github.event_name == 'push'
        run: nox -s plan -- -o "$RUNNER_TEMP/examples.doxproof.json"
      - if: github.event_name == 'push'
        uses: actions/upload-artifact@v4
        with:
          name: plan
          path: ${{ runner.temp }}/examples.doxproof.json

  # Only for a push, which needs write access: a fork's code never comes here.
  gpu:
    needs: build
    if: github.event_name == 'push' && needs.build.outputs.shards != '[]'
    runs-on: ${{ vars.GPU_RUNNER || 'gpu' }}
    timeout-minutes: 60
    strategy:
      fail-fast: false
      matrix:
        shard: ${{ fromJSON(needs.build.outputs.shards) }}
    env:
      SHARD: ${{ matrix.shard }}
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-python@v6
        with:
          python-version: "3.12"
      - name: Install nox
        run: "python -m pip install uv nox"
      - uses: actions/download-artifact@v5
        with:
          name: plan
          path: ${{ runner.temp }}
      - env:
          SHARDS: ${{ strategy.job-total }}
        run: nox -s examples -- "$RUNNER_TEMP/examples.doxproof.json" --shard "$SHARD/$SHARDS" --require-gpu
      - name: Pack the receipts that this shard wrote
        run: git ls-files -z --modified --others -- "$RECEIPTS" | tar -cf "$RUNNER_TEMP/$SHARD.tar" --null -T -
      - uses: actions/upload-artifact@v4
        with:
          name: receipts-${{ matrix.shard }}
          path: ${{ runner.temp }}/${{ matrix.shard }}.tar

  # This job runs the project's code, so it may write nothing. It hands on one commit of gh-pages.
  gate:
    needs: [build, gpu]
    if: >-
      !cancelled() && github.event_name == 'push' && needs.build.result == 'success'
      && (needs.gpu.result == 'success' || needs.gpu.result == 'skipped')
    runs-on: ubuntu-latest
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
          fetch-depth: 0
      - uses: actions/setup-python@v6
        with:
          python-version: "3.12"
      - name: Install nox
        run: "python -m pip install uv nox"
      - if: needs.gpu.result == 'success'
        uses: actions/download-artifact@v5
        with:
          pattern: receipts-*
          merge-multiple: true
          path: ${{ runner.temp }}/receipts
      - if: needs.gpu.result == 'success'
        run: for shard in "$RUNNER_TEMP"/receipts/*.tar; do tar -xf "$shard"; done
      - name: Publish, if every example has run
        run: |
          version=$GITHUB_REF_NAME
          if [ "$GITHUB_REF_TYPE" = tag ]; then version=${version#v}; fi
          nox -s publish -- --branch gh-pages --version "${version//\//-}"
          git bundle create "$RUNNER_TEMP/site.bundle" gh-pages
      - uses: actions/upload-artifact@v4
        with:
          name: site
          path: ${{ runner.temp }}/site.bundle
          retention-days: 1

  # This job may write, so it runs none of the project's code.
  deploy:
    needs: gate
    if: ${{ !cancelled() && needs.gate.result == 'success' }}
    runs-on: ubuntu-latest
    timeout-minutes: 20
    permissions:
      contents: write
      pages: write
      id-token: write
    environment:
      name: github-pages
      url: ${{ steps.pages.outputs.page_url }}
    steps:
      - uses: actions/checkout@v5
      - uses: actions/download-artifact@v5
        with:
          name: site
          path: ${{ runner.temp }}
      - name: Keep this version beside the others
        run: |
          git fetch "$RUNNER_TEMP/site.bundle" gh-pages:gh-pages
          git push origin gh-pages
          mkdir "$RUNNER_TEMP/site"
          git archive gh-pages | tar -xC "$RUNNER_TEMP/site"
      - uses: actions/upload-pages-artifact@v4
        with:
          path: ${{ runner.temp }}/site
      - id: pages
        uses: actions/deploy-pages@v4
