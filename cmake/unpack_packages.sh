#!/usr/bin/env bash
# usage: unpack_packages.sh FOLDER ARCHITECTURE PACKAGE...
# Unpacks an architecture's packages, and all that they depend on, into a folder. They come
# from this system's package sources, and this system's own packages stay as they are.
set -euo pipefail

folder=$1 architecture=$2
shift 2
[[ -f $folder/packages.txt && $(<"$folder/packages.txt") == "$*" ]] && exit

echo "dev: unpacking $architecture packages into $folder"
state=$folder-apt
mkdir -p "$folder" "$state"/{lists,archives}/partial
touch "$state/status"
apt=(
  apt-get -qq -o APT::Architecture="$architecture" -o APT::Architectures="$architecture"
  -o Dir::State="$state" -o Dir::State::status="$state/status" -o Dir::Cache="$state"
  -o APT::Sandbox::User="$(id -un)"
)
"${apt[@]}" update
"${apt[@]}" install --yes --download-only --no-install-recommends "$@"

# From this list of packages and their files, dpkg-shlibdeps learns what a binary depends on.
database=$folder/var/lib/dpkg
mkdir -p "$database/info"
: >"$database/status"
for package in "$state"/archives/*.deb; do
  name=$(dpkg-deb --field "$package" Package)
  dpkg-deb --vextract "$package" "$folder" | while IFS= read -r file; do
    echo "$folder${file#.}"
  done >"$database/info/$name.list"
  dpkg-deb --control "$package" "$state/$name"
  for kind in shlibs symbols; do
    [[ ! -f $state/$name/$kind ]] || cp "$state/$name/$kind" "$database/info/$name.$kind"
  done
  dpkg-deb --field "$package" Package Version Architecture Maintainer Description >>"$database/status"
  printf 'Status: install ok installed\n\n' >>"$database/status"
done
rm -r "$state"

# An absolute link would lead out of the folder.
find "$folder" -type l -lname '/*' -print0 | while IFS= read -r -d '' link; do
  ln -sfn "$(realpath -ms --relative-to="${link%/*}" "$folder$(readlink "$link")")" "$link"
done
echo "$*" >"$folder/packages.txt"
