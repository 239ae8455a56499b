#!/bin/sh
# Builds a lean PREEMPT_RT kernel from Debian 12's source package and lean.config.
# Usage: build-kernel.sh FOLDER    (leaves zImage, vexpress-v2p-ca9.dtb, config and release there)
# Needs: gcc gcc-arm-linux-gnueabihf make dpkg-dev patch flex bison bc, and 2 GB while it runs.
# JOBS is the number of compilers at a time. The source comes from this machine's mirror, or $DEBIAN_MIRROR.
set -eu
fragment=$(cd "$(dirname "$0")" && pwd)/lean.config
mkdir -p "${1:?usage: build-kernel.sh FOLDER}" && cd "$1"
out=$PWD work=$PWD/work

fail() {
	echo "build-kernel.sh: $*" >&2
	exit 1
}

# apt gets a state of its own, so this needs no root.
apt() {
	apt-get -qq -oDir::Etc::SourceList="$work/sources.list" -oDir::Etc::SourceParts="$work/none" \
		-oDir::State::Lists="$work/lists" -oDir::Cache="$work" -oAPT::Sandbox::User="$(id -un)" "$@"
}

fetch() {
	mirror=${DEBIAN_MIRROR:-$(apt-get indextargets --format '$(REPO_URI)' 'Origin: Debian' 'Codename: bookworm' | head -n 1)}
	[ -n "$mirror" ] || fail "apt knows no mirror of Debian 12; run apt-get update, or set DEBIAN_MIRROR"
	rm -rf "$work" && mkdir -p "$work/lists/partial" "$work/none" && cd "$work"
	echo "deb-src [signed-by=/usr/share/keyrings/debian-archive-keyring.gpg] $mirror bookworm main" >sources.list
	apt --error-on=any update
	apt --download-only source linux
	dpkg-source --no-copy -x linux_*.dsc unpacked >/dev/null
	sed '/^#/d; /^$/d' unpacked/debian/patches-rt/series | while read -r name; do
		patch -s -d unpacked -p1 <"unpacked/debian/patches-rt/$name"
	done
	mv unpacked source
}

[ -d "$work/source" ] || fetch
cd "$work/source"
unset MAKEFLAGS
export ARCH=arm CROSS_COMPILE=arm-linux-gnueabihf-
export KBUILD_BUILD_TIMESTAMP=@0 KBUILD_BUILD_USER=bench KBUILD_BUILD_HOST=bench KBUILD_BUILD_VERSION=1
make -s KCONFIG_ALLCONFIG="$fragment" allnoconfig
! grep '^CONFIG_' "$fragment" | grep -vxFf .config || fail "these options did not take effect"
! sed -n 's/^# \(CONFIG_.*\) is not set$/\1=y/p' "$fragment" | grep -xFf .config || fail "these options are on"
make -s -j"${JOBS:-1}" zImage vexpress-v2p-ca9.dtb

cp arch/arm/boot/zImage arch/arm/boot/dts/vexpress-v2p-ca9.dtb "$out"
cp .config "$out/config"
echo "$(cat include/config/kernel.release)-lean" >"$out/release"
cd "$out"
rm -rf "$work"
