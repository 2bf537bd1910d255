"""A 64-bit Arm Debian in a folder, with the packages of Pi OS Lite that the table meets."""

import hashlib
import shutil
import subprocess
from pathlib import Path

PI_OS_LITE = (
    *("systemd-sysv", "udev", "dbus", "polkitd", "kmod", "procps", "iproute2", "curl", "python3"),
    *("network-manager", "wpasupplicant", "dnsmasq-base", "nftables", "iptables", "iw", "wireless-regdb"),
    *("avahi-utils", "libnss-mdns", "python3-venv", "libstdc++6"),
)
FOR_THE_TEST = ("linux-image-arm64", "qemu-guest-agent", "busybox", "mosquitto", "mosquitto-clients")
BOOT_MODULES = ("virtio_pci", "virtio_blk", "ext4", "crc32c_generic")
UNUSED_DRIVERS = ("gpu", "infiniband", "iio", "net/ethernet", "scsi", "staging", "media/dvb-frontends")
LEFT_OUT = (
    *(f"/usr/share/{folder}/*" for folder in ("man", "locale")),
    *(f"*/lib/modules/*/kernel/drivers/{driver}/*" for driver in UNUSED_DRIVERS),
)
# This must be in place before the kernel is installed: with every module, its initramfs takes 20 minutes.
SMALL_INITRAMFS = f"""
mkdir -p "$1/etc/initramfs-tools/conf.d" "$1/usr/share/initramfs-tools/modules.d"
printf 'MODULES=list\\nBUSYBOX=n\\nRESUME=none\\n' > "$1/etc/initramfs-tools/conf.d/small"
printf '%s\\n' {" ".join(BOOT_MODULES)} > "$1/usr/share/initramfs-tools/modules.d/virtio"
"""
OPTIONS = (
    *("--arch=arm64", "--variant=apt", "--mode=unshare", "--skip=check/qemu"),
    f"--include={','.join((*PI_OS_LITE, *FOR_THE_TEST))}",
    *(f"--dpkgopt=path-exclude={pattern}" for pattern in LEFT_OUT),
    f"--setup-hook={SMALL_INITRAMFS}",
)

ARM_FORMAT = Path("/usr/lib/binfmt.d/qemu-aarch64.conf")
FORMATS = Path("/proc/sys/fs/binfmt_misc")


def root(cache: Path, suite: str) -> Path:
    """The folder, which is made again only when the options above have changed."""
    folder = cache / f"debian-{hashlib.sha256(repr(OPTIONS).encode()).hexdigest()[:8]}"
    if not folder.exists():
        unfinished = folder.with_suffix(".part")
        shutil.rmtree(unfinished, ignore_errors=True)
        _run_with_arm_programs(["mmdebstrap", *OPTIONS, suite, str(unfinished)])
        unfinished.rename(folder)
    return folder


def _run_with_arm_programs(command: list[str]) -> None:
    """If the kernel does not know Arm programs, tell it in a namespace, so that the host stays as it is."""
    if (FORMATS / ARM_FORMAT.stem).exists():
        subprocess.run(command, check=True)
        return
    register = f'mount -t binfmt_misc none {FORMATS} && cat {ARM_FORMAT} > {FORMATS}/register && exec "$@"'
    wait_for_ids = 'echo && read _ && exec "$@" >&2'
    with subprocess.Popen(
        ["unshare", "--user", "--mount", "sh", "-c", wait_for_ids, "-", "sh", "-c", register, "-", *command],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
    ) as child:
        assert child.stdout
        child.stdout.readline()
        for ids in ("uid_map", "gid_map"):
            Path(f"/proc/{child.pid}/{ids}").write_text("0 0 65536")
        child.communicate(b"\n")
    if child.returncode:
        raise subprocess.CalledProcessError(child.returncode, command[0])
