#!/bin/sh
# Measures the Linux PREEMPT_RT baseline in guest instructions.
# Usage: run.sh [work-directory]    (writes console.log and release there)
# Needs Debian 12 with: qemu-system-arm gcc-arm-linux-gnueabihf libc6-dev-armhf-cross cpio
#                       device-tree-compiler, and what build-kernel.sh needs.
# KERNEL may name one of Debian's generic kernels, such as 6.1.0-50-rt-armmp, in place of the lean build.
set -eu
src=$(cd "$(dirname "$0")" && pwd)
mkdir -p "${1:-build}" && cd "${1:-build}"

# Fetches the armhf kernel with private apt state; the host's is left alone.
fetch_generic() {
	mkdir -p apt/lists/partial apt/archives/partial && : >apt/status
	set -- -oAPT::Architecture=armhf -oAPT::Architectures=armhf -oDir::Cache="$PWD/apt" \
		-oDir::State::Lists="$PWD/apt/lists" -oDir::State::status="$PWD/apt/status"
	apt-get -q "$@" update
	apt-get -q "$@" download "linux-image-$KERNEL"
	dpkg-deb --fsys-tarfile "linux-image-$KERNEL"_*.deb |
		tar -x --wildcards './boot/*' '*/vexpress-v2p-ca9.dtb'
}

if [ -n "${KERNEL-}" ]; then
	image=boot/vmlinuz-$KERNEL tree=usr/lib/linux-image-$KERNEL/vexpress-v2p-ca9.dtb
	[ -f "$image" ] || fetch_generic
	echo "$KERNEL" >release
else
	image=kernel/zImage tree=kernel/vexpress-v2p-ca9.dtb
	[ -f kernel/release ] || sh "$src/build-kernel.sh" kernel
	cp kernel/release release
fi

# Keep time as a Zynq does: global timer as clocksource, private timer for events. A kernel for one core
# has no driver for the private timer, and takes its events from the global one.
cat >board.dts <<DTS
$(dtc -q -I dtb -O dts "$tree")
/ {
	periphclk: periphclk { compatible = "fixed-clock"; #clock-cells = <0>; clock-frequency = <100000000>; };
	timer@1e000600 { clocks = <&periphclk>; };
	timer@1e000200 { compatible = "arm,cortex-a9-global-timer"; reg = <0x1e000200 0x20>;
		interrupts = <1 11 0x101>; clocks = <&periphclk>; };
};
DTS
dtc -q -o board.dtb board.dts

arm-linux-gnueabihf-gcc -O2 -Wall -Wextra -marm -mcpu=cortex-a9 -static -pthread -s -o init "$src/bench.c"
chmod 755 init && touch -d @0 init
echo init | cpio --quiet -o -H newc --reproducible -R 0:0 >initrd.cpio

# Without the accounting and hardening that boot options can turn off in a generic kernel.
options="console=ttyAMA0 panic=-1 sysctl.kernel.printk=1 sysctl.kernel.sched_rt_runtime_us=-1
psi=0 audit=0 lsm=capability cgroup_disable=cpu,cpuacct,memory noautogroup
hardened_usercopy=off init_on_alloc=0 mitigations=off"

# The MIDR is the Zynq's r3p0; Linux refuses the global timer before r2p0.
timeout --foreground -s KILL 3000 qemu-system-arm -M vexpress-a9 -cpu cortex-a9,midr=0x413fc090 -smp 1 -m 256 \
	-icount shift=0,sleep=off -rtc base=2020-01-01,clock=vm -nic none -no-reboot \
	-display none -monitor none -serial file:console.log \
	-audiodev none,id=snd -global pl041.audiodev=snd \
	-kernel "$image" -dtb board.dtb -initrd initrd.cpio -append "$(echo $options)"
if grep FAIL console.log || ! grep -q '^DONE' console.log; then
	echo "the benchmark failed; see $PWD/console.log" >&2
	exit 1
fi
