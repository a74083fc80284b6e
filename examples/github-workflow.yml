# Tests a Metal project on a Linux runner with no GPU. Copy this file into .github/workflows, and
# change the lines that are marked CHANGE.
name: Metal on Linux
on: [push, pull_request]

permissions:
  contents: read

env:
  INGOT_REPOSITORY: OWNER/ingot # CHANGE: a public repository on GitHub that holds Ingot.
  INGOT_COMMIT: COMMIT # CHANGE: a full commit hash or a tag. A new value builds Ingot again.

jobs:
  test:
    runs-on: ubuntu-24.04
    container: debian:12
    env:
      DEBIAN_FRONTEND: noninteractive
    steps:
      - name: Install what the actions use
        run: apt-get update && apt-get install -y ca-certificates git zstd
      - uses: actions/checkout@v5

      - name: Look for Ingot in the cache
        id: cache
        uses: actions/cache/restore@v4
        with:
          path: /tmp/ingot
          key: ingot-debian-12-${{ runner.arch }}-${{ env.INGOT_COMMIT }}
      - name: Build Ingot
        if: steps.cache.outputs.cache-hit != 'true'
        run: |
          git clone "https://github.com/$INGOT_REPOSITORY" /tmp/source
          git -C /tmp/source checkout "$INGOT_COMMIT"
          /tmp/source/dev package
          mkdir -p /tmp/ingot
          cp /tmp/source/build/packages/ingot_*.deb /tmp/ingot
      # Saving it here keeps the package even if the tests then fail.
      - name: Put Ingot in the cache
        if: steps.cache.outputs.cache-hit != 'true'
        uses: actions/cache/save@v4
        with:
          path: /tmp/ingot
          key: ${{ steps.cache.outputs.cache-primary-key }}
      - name: Install Ingot
        run: >-
          apt-get install -y --no-install-recommends /tmp/ingot/ingot_*.deb
          clang-22 cmake g++ libc++-22-dev libc++abi-22-dev lld-22 make pkgconf

      # CHANGE: put your own commands in place of `make` and `./squares`.
      - name: Build
        run: ingot env -- make
      - name: Test, and look for races and bad accesses
        run: ingot check --sarif findings.sarif -- ./squares
        env:
          INGOT_CPU_TIME_LIMIT_MS: 60000
      - name: Keep the findings
        if: failure() && hashFiles('findings.sarif') != ''
        uses: actions/upload-artifact@v4
        with:
          name: findings
          path: findings.sarif
