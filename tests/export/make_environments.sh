#!/usr/bin/env bash
# Builds, in the folder $1, the other places where the bundles must give the same answers. For Debian 12 on x86-64.
#   old/  tflite-runtime 2.14, with the numpy 1 that it needs
#   arm/  Debian's ARM64 Python with both runtimes, for qemu-user
set -euo pipefail
mkdir -p "$1"
root=$(cd "$1" && pwd)
python=${PYTHON:-python3}

"$python" -m venv "$root/old"
"$root/old/bin/pip" install --quiet tflite-runtime==2.14.0 'numpy<2'

mkdir -p "$root"/apt/{lists,archives}/partial "$root/arm/proc"
touch "$root/apt/status"
apt=(apt-get -qq -o APT::Architecture=arm64 -o APT::Architectures=arm64 -o APT::Sandbox::User="$(id -un)"
  -o Dir::State="$root/apt" -o Dir::State::status="$root/apt/status" -o Dir::Cache="$root/apt")
"${apt[@]}" update
"${apt[@]}" install --yes --download-only --no-install-recommends python3.11 libstdc++6
for package in "$root"/apt/archives/*.deb; do dpkg-deb --extract "$package" "$root/arm"; done
"$python" -m pip install --quiet --upgrade --no-deps --only-binary :all: --python-version 3.11 \
  --platform manylinux_2_28_aarch64 --platform manylinux_2_27_aarch64 --platform manylinux2014_aarch64 \
  --constraint requirements.lock --target "$root/arm/usr/lib/python3/dist-packages" numpy onnxruntime ai-edge-litert

# Both runtimes read this file, and crash on the host's. It describes a Neoverse N1.
for core in $(seq 0 $(($(nproc --all) - 1))); do
  printf 'processor\t: %s\nFeatures\t: fp asimd fphp asimdhp asimdrdm asimddp\nCPU implementer\t: 0x41\n' "$core"
  printf 'CPU architecture: 8\nCPU variant\t: 0x3\nCPU part\t: 0xd0c\nCPU revision\t: 1\n\n'
done > "$root/arm/proc/cpuinfo"
