# Builds and tests hlspv on Linux, on macOS, and on Windows with MSVC. `.ci/run lint` checks this
# file with actionlint, but it has never been run.
name: build

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  golden:
    strategy:
      fail-fast: false
      matrix:
        include:
          - os: ubuntu-24.04
            install: sudo apt-get update && sudo apt-get install -y re2c libjansson-dev libpng-dev
          - os: macos-14
            install: brew install re2c jansson libpng
          # CMake's default generator there is Visual Studio's, and so the compiler is MSVC.
          - os: windows-2022
            install: choco install re2c --no-progress
    runs-on: ${{ matrix.os }}
    timeout-minutes: 30
    defaults:
      run:
        shell: bash
    steps:
      - name: Keep the line ends of the golden files
        run: git config --global core.autocrlf false
      - uses: actions/checkout@v4
      - uses: actions/checkout@v4
        with:
          repository: KhronosGroup/SPIRV-Headers
          ref: sdk-1.3.239.0 # as in Debian 12
          path: build-spirv-headers
      - name: Install re2c and the optional libraries
        run: ${{ matrix.install }}
      - name: Build
        run: |
          cmake -B build -DCMAKE_BUILD_TYPE=Release -DSPIRV_HEADERS_DIR="$PWD/build-spirv-headers/include"
          cmake --build build --config Release --parallel 4
      - name: Check the golden files
        run: ctest --test-dir build --build-config Release -R '^golden$' --output-on-failure --no-tests=error
      - name: Install, and run what was installed
        run: |
          cmake --install build --config Release --prefix build-installed
          build-installed/bin/hlspv golden Test baseResults

  # The other tests need lavapipe and Debian's tools.
  tests:
    runs-on: ubuntu-24.04
    container: debian:12
    timeout-minutes: 60
    steps:
      - name: Install Git, without which the checkout is no repository
        run: apt-get update && apt-get install -y --no-install-recommends ca-certificates git
      - uses: actions/checkout@v4
      - run: git config --global --add safe.directory "$PWD"
      - run: tools/install --tests
      - run: ./runtests
