name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

concurrency:
  group: ${{ github.workflow }}-${{ github.ref }}
  cancel-in-progress: true

jobs:
  linux:
    runs-on: ubuntu-latest
    # Debian, because Ubuntu has Chromium only as a snap.
    container:
      image: node:20-bookworm
      options: --init
    timeout-minutes: 90
    env:
      SIDEHAND_WINDOWS_NODE: /tmp/node.exe
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-node@v4
        with:
          node-version: 24
      - run: echo "SIDEHAND_TEST_NODE=$(command -v node)" >> "$GITHUB_ENV"
      # The oldest that engines allows runs everything else.
      - uses: actions/setup-node@v4
        with:
          node-version: 20
      - name: Fetch Windows' Node, for Wine
        run: curl -fsSL -o "$SIDEHAND_WINDOWS_NODE" "https://nodejs.org/dist/$(node --version)/win-x64/node.exe"
      - run: .ci/run

  desktop:
    strategy:
      fail-fast: false
      matrix:
        # Server 2022 has the classic Notepad, which the Win32 tests drive.
        os: [windows-2022, macos-latest]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 45
    steps:
      - run: git config --global core.autocrlf false
      - uses: actions/checkout@v4
      - uses: actions/setup-node@v4
        with:
          node-version: 24
          cache: npm
      - run: npm ci
      - run: node dist/cli/main.js doctor --self-test
      - run: npm start
        if: ${{ !cancelled() }}
      - run: npm test
        if: ${{ !cancelled() }}
      # Apart from the rest, as it takes the real keyboard, pointer and clipboard.
      - name: Win32 and UI Automation
        run: npx vitest run test/platforms/windows.test.ts
        if: ${{ !cancelled() && runner.os == 'Windows' }}
        env:
          SIDEHAND_TEST_DESKTOP: '1'
