"""The emulated Pi's SD card. Debian stands in for Pi OS Lite, and the code of `make image` does the rest."""

import os
import subprocess
from pathlib import Path
from tempfile import TemporaryDirectory

from faro_table.appliance import radio
from faro_table.files import MIB, write_atomically
from tools.image import disk
from tools.pi.fat import Fat

SHARE = Path("/mnt/share")
DISK_ID = 0xFA207AB1
BOOT = disk.Partition(disk.FAT, 8 * MIB // disk.SECTOR, 64 * MIB // disk.SECTOR)
SYSTEM = disk.Partition(disk.LINUX, BOOT.first_sector + BOOT.sectors, 1024 * MIB // disk.SECTOR)
ROOT_OPTION = f"root=PARTUUID={DISK_ID:x}-02"

BOOT_FILES = {
    "config.txt": "dtparam=audio=on\n",
    "cmdline.txt": f"console=serial0,115200 console=tty1 {ROOT_OPTION} rootwait\n",
}
PI_PACKAGES = ("raspi-config", "rpicam-apps-lite", "python3-lgpio")
"""Debian does not have these, so dpkg is only told that they are installed."""
FIRMWARE = "/usr/lib/firmware/cypress/cyfmac43455-sdio{}.bin".format
LIKE_PI_OS = {
    "etc/hostname": "raspberrypi\n",
    "etc/hosts": "127.0.0.1 localhost raspberrypi\n",
    "etc/resolv.conf": "",
    "etc/machine-id": "uninitialized\n",
    "etc/fstab": (
        f"PARTUUID={DISK_ID:x}-01 /boot/firmware vfat defaults 0 2\n"
        f"PARTUUID={DISK_ID:x}-02 / ext4 noatime 0 0\n"
        f"share {SHARE} 9p trans=virtio,ro,msize=524288 0 0\n"
    ),
    "etc/systemd/system-preset/10-pi.preset": "disable systemd-network*\ndisable nftables.service\n",
    # The radio is off, in the kernel and in NetworkManager.
    "etc/modprobe.d/rfkill_default.conf": "options rfkill default_state=0\n",
    "var/lib/NetworkManager/NetworkManager.state": "[main]\nWirelessEnabled=false\n",
    # The first boot waits for ever for a user's name.
    "usr/lib/systemd/system/userconfig.service": (
        "[Service]\nType=oneshot\nExecStart=sleep infinity\n[Install]\nWantedBy=multi-user.target\n"
    ),
    FIRMWARE("-standard")[1:]: "",
    FIRMWARE("-minimal")[1:]: "",
}
RASPI_CONFIG = '#!/bin/sh -e\n[ "$2" = do_wifi_country ]\niw reg set "$3"\nrfkill unblock wifi\n'
SLOW_UNITS = "etc/systemd/system/faro-.service.d/slow.conf"
FOR_THE_TEST = {
    "etc/modules-load.d/radios.conf": "mac80211_hwsim\n",
    "etc/NetworkManager/conf.d/phone.conf": "[keyfile]\nunmanaged-devices=interface-name:wlan1\n",
    "etc/udev/rules.d/90-keyboard.rules": 'KERNEL=="event*", ATTRS{name}=="Card reader", SYMLINK+="reader"\n',
    # Chromium gives its own processes only seconds to start.
    "etc/chromium.d/slow": 'CHROMIUM_FLAGS="$CHROMIUM_FLAGS --ipc-connection-timeout=900 --disable-gpu"\n',
    SLOW_UNITS: "[Service]\nTimeoutStartSec=900\n",
    "etc/systemd/system.conf.d/slow.conf": (
        "[Manager]\nDefaultTimeoutStartSec=900\nDefaultDeviceTimeoutSec=900\n"
    ),
}


def make_base(debian: Path, image: Path) -> None:
    """An image of the files in `debian`, with Pi OS's partitions and the habits that matter to the table."""
    image.write_bytes(bytes(disk.TABLE_AT - 6) + DISK_ID.to_bytes(4, "little"))
    os.truncate(image, SYSTEM.start + SYSTEM.size)
    disk.write_table(image, BOOT, SYSTEM)
    with TemporaryDirectory(dir=image.parent) as scratch:
        boot = Fat.format(Path(scratch, "boot"), BOOT.size)
        for name, text in BOOT_FILES.items():
            boot.write(name, text.encode())
        with image.open("r+b") as file:
            file.seek(BOOT.start)
            file.write(boot.file.read_bytes())
        _run("cp", "--archive", debian, top := Path(scratch, "top"))
        _dress_as_pi_os(top)
        _run(
            "mke2fs", "-qF", "-text4", f"-Eoffset={SYSTEM.start}", "-d", top, image, f"{SYSTEM.size // MIB}M"
        )


def _dress_as_pi_os(top: Path) -> None:
    for name, text in (LIKE_PI_OS | FOR_THE_TEST).items():
        write_atomically(top / name, text.encode())
    write_atomically(top / "usr/bin/raspi-config", RASPI_CONFIG.encode(), 0o755)
    (top / "boot/firmware").mkdir()
    for kind, priority in (("-standard", "50"), ("-minimal", "10")):
        _run(
            "update-alternatives",
            "--root",
            top,
            "--install",
            FIRMWARE(""),
            radio.GROUP,
            FIRMWARE(kind),
            priority,
        )
    with (top / "var/lib/dpkg/status").open("a") as status:
        for package in PI_PACKAGES:
            status.write(
                f"Package: {package}\nStatus: install ok installed\nVersion: 1\nArchitecture: all\n"
                "Maintainer: nobody\nDescription: a stand-in\n\n"
            )
            (top / f"var/lib/dpkg/info/{package}.list").touch()


def _run(*command: str | Path) -> None:
    subprocess.run(command, check=True, stdout=subprocess.DEVNULL)
