#!/usr/bin/env bash
# Proves, in a bare Debian root, that the package needs no compiler, and that a fresh clone needs only ./dev.
# Takes a long while, as root. Usage: bare_system.sh PACKAGE.deb
set -euo pipefail
shopt -s extglob
package=$(realpath "$1")
checkout=$(realpath "$(dirname "$0")/..")
root=$(mktemp -d)
trap 'rm -rf --one-file-system "$root"' EXIT
chmod 755 "$root"

# The mounts, and whatever the command leaves running, end with its namespaces.
inside() {
    # shellcheck disable=SC2016
    unshare --mount --pid --fork bash -ec 'mount -t proc proc "$0/proc"; mount --rbind /dev "$0/dev"
        exec chroot "$0" env -i PATH=/usr/sbin:/usr/bin HOME=/root DEBIAN_FRONTEND=noninteractive bash -ec "$1"' \
        "$root" "$1"
}

# shellcheck source=/dev/null
debootstrap --variant=minbase "$(. /etc/os-release && echo "$VERSION_CODENAME")" "$root" >/dev/null
cp /etc/hosts "$root/etc/"
cp "$package" "$root/tmp/nacre.deb"
git clone --quiet "file://$checkout" "$root/root/nacre"

inside 'apt-get update -qq; apt-get install -y -qq --no-install-recommends /tmp/nacre.deb >/dev/null'
if compgen -G "$root/usr/bin/@(cc|gcc*|clang*|ld|as)"; then
    echo "The package brought a compiler with it." >&2
    exit 1
fi
inside 'cd /tmp; nacre render portal -o portal.png; nacre render warp -d 1 -o warp.mp4
    nacre render shatter -i portal.png --preset hide -s 320x180 -o hide.gif; apt-get purge -y -qq --autoremove nacre >/dev/null'
inside 'cd /root/nacre; ./dev demo; ./dev test'
echo "The package and a fresh clone both work on a bare system."
