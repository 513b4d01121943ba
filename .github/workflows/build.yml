# Builds, tests and packages on each system. docs/platforms.md says how far this has been tried.
name: Build

on:
  push:
    branches: [main]
    tags: ['v*']
  pull_request:
  workflow_dispatch:

permissions:
  contents: read

jobs:
  build:
    name: ${{ matrix.name }}
    strategy:
      fail-fast: false
      matrix:
        include:
          - name: linux
            runner: ubuntu-24.04
            # The app needs a C library as new as the one that it was built with.
            image: node:22-bookworm
            display: xvfb-run --auto-servernum --server-args='-screen 0 1920x1080x24'
          - name: windows
            runner: windows-2025
          - name: macos
            runner: macos-15
    runs-on: ${{ matrix.runner }}
    # Without an image there is no container. The options are for mounting and for Chromium.
    container:
      image: ${{ matrix.image }}
      options: --device /dev/fuse --cap-add SYS_ADMIN --security-opt apparmor=unconfined --shm-size 1g
    timeout-minutes: 90
    defaults:
      run:
        shell: bash
    env:
      COLDFRAME_WINDOW_TESTS: '1'
      # The oldest that Electron runs on.
      MACOSX_DEPLOYMENT_TARGET: '13.0'
    steps:
      - name: Keep line endings as they are
        run: git config --global core.autocrlf false
      - uses: actions/checkout@v5
      # This Node also goes into the app, for its command line.
      - uses: actions/setup-node@v5
        if: runner.os != 'Linux'
        with:
          node-version: 22

      - name: Install Debian's packages and nvcc
        if: runner.os == 'Linux'
        run: |
          curl --fail --location --output /tmp/keyring.deb \
            https://developer.download.nvidia.com/compute/cuda/repos/debian12/x86_64/cuda-keyring_1.1-1_all.deb
          dpkg --install /tmp/keyring.deb
          .ci/debian-packages cuda-nvcc-13-0 cuda-cudart-dev-13-0
          echo /usr/local/cuda-13.0/bin >>"$GITHUB_PATH"
      - name: Install LLVM-MinGW
        if: runner.os == 'Windows'
        shell: pwsh
        env:
          GH_TOKEN: ${{ github.token }}
        run: |
          Set-Location $env:RUNNER_TEMP
          gh release download --repo mstorsjo/llvm-mingw --pattern '*-ucrt-x86_64.zip' --output compiler.zip
          Expand-Archive compiler.zip compiler
          (Resolve-Path compiler/*/bin).Path >> $env:GITHUB_PATH

      - name: Build
        id: build
        run: |
          npm ci --no-audit --no-fund
          npm run build
      - name: Test
        run: ${{ matrix.display }} npm test
      # These go on after a failed test, so that one run shows all that is wrong.
      - name: Test the packaged app and the installed package
        if: ${{ !cancelled() && steps.build.outcome == 'success' }}
        run: ${{ matrix.display }} npm run test:shipped
      - name: Make the installers
        if: ${{ !cancelled() && steps.build.outcome == 'success' }}
        run: npm run package -- --publish never
      - uses: actions/upload-artifact@v5
        with:
          name: coldframe-${{ matrix.name }}
          path: |
            release/*.AppImage
            release/*.tar.gz
            release/*.exe
            release/*.dmg
          if-no-files-found: error
