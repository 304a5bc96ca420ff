#!/usr/bin/env bash
# Packs a build that was configured with --prefix /usr into FOLDER/nacre_VERSION_ARCH.deb. Usage: deb.sh FOLDER
set -euo pipefail
here=$(realpath "$(dirname "$0")")
cd "$1"
umask 022

root=$PWD/debian/nacre
rm -rf debian
meson install --quiet --strip --destdir "$root"
gzip -9n "$root"/usr/share/man/man1/*.1
install -m 644 "$here/../LICENSE" "$root/usr/share/doc/nacre/copyright"
# The helper programs have these linked in.
for package in llvm-19-dev glslang-dev spirv-tools; do
    install -D -m 644 "/usr/share/doc/$package/copyright" "$root/usr/share/doc/nacre/licenses/$package"
done

# dpkg-shlibdeps wants to find itself in a source package, and the package's own library declared.
mkdir "$root/DEBIAN"
echo "Source: nacre" >debian/control
echo "activate-noawait ldconfig" >"$root/DEBIAN/triggers"
export VERSION ARCHITECTURE DEPENDS SIZE
VERSION=$(sed -n 's/^Version: //p' "$root"/usr/lib/*/pkgconfig/nacre.pc)
echo "libnacre ${VERSION%%.*} nacre (>= $VERSION)" >"$root/DEBIAN/shlibs"
mapfile -t programs < <(find "$root/usr" -type f -executable ! -name nacre-slurm)
DEPENDS=$(dpkg-shlibdeps -O -xnacre --warnings=1 "${programs[@]}" | sed 's/^shlibs:Depends=//')
ARCHITECTURE=$(dpkg --print-architecture)
SIZE=$(du -sk "$root" | cut -f1)
envsubst <"$here/control.in" >"$root/DEBIAN/control"
dpkg-deb --root-owner-group --build "$root" .
