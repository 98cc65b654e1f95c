#!/usr/bin/env bash
# Builds static release archives and their checksums. Needs Go, tar, and zip for Windows.
#
#   scripts/release.sh [VERSION]
#
# TARGETS lists os/arch pairs, and DIST names the output folder (default: dist).
set -euo pipefail

root=$(cd "$(dirname "$0")/.." && pwd)
version=${1:-$(git -C "$root" describe --tags --always --dirty)}
targets=${TARGETS:-linux/amd64 linux/arm64 darwin/amd64 darwin/arm64 windows/amd64}
if [[ ! $version =~ ^[A-Za-z0-9._+-]+$ ]]; then
  echo "a version has only letters, digits and . _ + -" >&2
  exit 1
fi
mkdir -p "${DIST:=$root/dist}"
dist=$(cd "$DIST" && pwd)
stage=$(mktemp -d)
trap 'rm -rf "$stage"' EXIT

archives=()
for target in $targets; do
  os=${target%/*} arch=${target#*/}
  name=rollcall_${version}_${os}_$arch
  mkdir "$stage/$name"
  CGO_ENABLED=0 GOOS=$os GOARCH=$arch go build -C "$root" -trimpath \
    -ldflags "-s -w -X rollcall/app.release=$version" -o "$stage/$name/" .
  for extra in "$root"/{README.md,CHANGELOG.md,LICENSE,docs}; do
    if [[ -e $extra ]]; then cp -R "$extra" "$stage/$name/"; fi
  done
  if [[ $os == windows ]]; then
    archive=$name.zip
    (cd "$stage" && zip -qr "$archive" "$name")
  else
    archive=$name.tar.gz
    tar -C "$stage" -czf "$stage/$archive" "$name"
  fi
  mv "$stage/$archive" "$dist/"
  archives+=("$archive")
  echo "$dist/$archive"
done

cd "$dist"
shasum -a 256 "${archives[@]}" >SHA256SUMS
