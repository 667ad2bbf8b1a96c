#!/usr/bin/env bash
# Runs all tests; arguments go to `cargo test`. The tests need a GPU adapter, so where there is
# none this first installs lavapipe, Mesa's Vulkan driver for CPUs.
set -euo pipefail
cd "$(dirname "$0")"

# lavapipe complains without it.
export XDG_RUNTIME_DIR="${XDG_RUNTIME_DIR:-${TMPDIR:-/tmp}}"

# Built as the tests build it, so that nothing is compiled twice.
cargo test --locked --no-run
program="${CARGO_TARGET_DIR:-target}/debug/wgphys"

if [[ "$("$program" devices --json)" != *'"device": "0"'* ]]; then
    if ! command -v apt-get >/dev/null; then
        echo "No adapter was found. Install a Vulkan driver, such as Mesa's lavapipe, and try again." >&2
        exit 1
    fi
    echo "No adapter was found: installing lavapipe." >&2
    as_root=(env DEBIAN_FRONTEND=noninteractive)
    [[ $EUID -eq 0 ]] || as_root=(sudo "${as_root[@]}")
    "${as_root[@]}" apt-get update -q
    "${as_root[@]}" apt-get install -qy --no-install-recommends libvulkan1 mesa-vulkan-drivers
fi

cargo test --locked "$@"
