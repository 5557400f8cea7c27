#!/usr/bin/env bash
# Checks for the compilers and the OpenGL stack. Root gets what is missing through apt.
set -euo pipefail

python=${PYTHON:-python3}
libraries=$(PATH=$PATH:/sbin:/usr/sbin ldconfig -p)
missing=()
command -v g++ >/dev/null || missing+=(g++)
command -v cmake >/dev/null || missing+=(cmake)
[[ $libraries == *libEGL.so.1* ]] || missing+=(libegl1)
[[ $libraries == *libGL.so.1* ]] || missing+=(libgl1)
[[ $libraries == *libEGL_mesa* || $libraries == *libEGL_nvidia* ]] ||
    missing+=(libegl-mesa0 libgl1-mesa-dri)
if [[ ${1:-} == --for-tests ]]; then # the AI2-THOR client wants a display
    command -v Xvfb >/dev/null || missing+=(xvfb)
    command -v xdpyinfo >/dev/null || missing+=(x11-utils)
fi
"$python" -c 'import ensurepip' 2>/dev/null || missing+=(python3-venv)
headers=$("$python" -c 'import sysconfig; print(sysconfig.get_path("include"))' 2>/dev/null || true)
[[ -f $headers/Python.h ]] || missing+=(python3-dev)
((${#missing[@]})) || exit 0

if ((EUID != 0)) || ! command -v apt-get >/dev/null; then
    echo "SCOUT needs system packages that are missing. On Debian or Ubuntu, run:" >&2
    echo "  sudo apt-get install ${missing[*]}" >&2
    exit 1
fi
echo "Installing ${missing[*]}"
apt-get update -qq
DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "${missing[@]}"
