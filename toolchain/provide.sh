# Sourced by the scripts beside it: finds build tools, and installs missing ones in .deps/.
# shellcheck shell=bash

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
deps=$root/.deps

die() {
  echo "cdpkit: $*" >&2
  exit 1
}

has() { command -v "$1" >/dev/null 2>&1; }

# at_least VERSION MINIMUM
at_least() { [ -n "$1" ] && [ "$(printf '%s\n' "$1" "$2" | sort -V | head -n 1)" = "$2" ]; }

# provide FOLDER WHAT PACKAGE...: installs the packages in .deps/FOLDER, unless they are there.
provide() {
  local prefix=$deps/$1 what=$2 conda
  shift 2
  [ -e "$prefix/.complete" ] && return
  for conda in micromamba mamba conda ""; do has "$conda" && break; done
  [ -n "$conda" ] || die "$what is needed. Install it, or install micromamba or conda so that this script can."
  echo "cdpkit: installing $what from conda-forge into $prefix"
  rm -rf "$prefix"
  "$conda" create --yes --quiet --override-channels -c conda-forge -p "$prefix" "$@" ||
    die "could not install $what. Check the network, or install it yourself."
  touch "$prefix/.complete"
}

find_cmake() {
  if ! at_least "$(cmake --version 2>/dev/null | sed -n 's/^cmake version //p')" 3.25 || ! { has ninja || has make; }; then
    provide cmake "CMake 3.25 or later, with Ninja or Make," "cmake>=3.25" ninja
    PATH=$deps/cmake/bin:$PATH
  fi
  if has ninja; then export CMAKE_GENERATOR=${CMAKE_GENERATOR:-Ninja}; fi
}

find_host_compiler() {
  has "${CXX:-g++}" && return
  [ -z "${CXX:-}" ] || die "CXX is '$CXX', which is not a program. Correct it or unset it."
  provide compiler "g++" gxx=12 gcc=12
  PATH=$deps/compiler/bin:$PATH
}

nvcc_version() { "$1" --version 2>/dev/null | sed -n 's/.*release \([0-9.]*\),.*/\1/p'; }

# Sets CUDACXX.
find_cuda() {
  local nvcc version=13.0 driver
  if [ -n "${CUDACXX:-}" ]; then
    at_least "$(nvcc_version "$CUDACXX")" 12.0 || die "CUDACXX is '$CUDACXX', which is not nvcc 12.0 or later. Correct it or unset it."
    return
  fi
  for nvcc in "$(command -v nvcc)" "${CUDA_HOME:-${CUDA_PATH:-/usr/local/cuda}}/bin/nvcc"; do
    if at_least "$(nvcc_version "$nvcc")" 12.0; then
      export CUDACXX=$nvcc
      return
    fi
  done
  # A toolkit newer than the driver builds programs that the driver cannot start.
  driver=$(nvidia-smi 2>/dev/null | sed -n 's/.*CUDA Version: *\([0-9.]*\).*/\1/p' || true)
  if at_least "$driver" 12.0 && ! at_least "$driver" $version; then version=$driver; fi
  provide cuda "the CUDA Toolkit, 12.0 or later," "cuda-version<=$version" "cuda-nvcc>=12.0" cuda-cudart-dev cuda-cudart-static cuda-cccl
  export CUDACXX=$deps/cuda/bin/nvcc
}

# The CMake tests look inside programs with it, and it must be of the toolkit's major version.
find_cuobjdump() {
  local version
  version=$(nvcc_version "$CUDACXX" | cut -d. -f1)
  [ -x "$(dirname "$CUDACXX")/cuobjdump" ] ||
    (provide "cuobjdump-$version" cuobjdump "cuda-cuobjdump=$version") ||
    echo "cdpkit: going on without cuobjdump; the tests will not look for kernels inside programs"
}

# For the benchmark alone. Sets CDP_CUSPARSE_ROOT, unless the toolkit has it.
find_cusparse() {
  local version toolkit header
  toolkit=$(dirname "$(dirname "$(readlink -f "$CUDACXX")")")
  for header in "$toolkit"/{,targets/*/}include/cusparse.h; do
    if [ -e "$header" ]; then return; fi
  done
  version=$(nvcc_version "$CUDACXX")
  if (provide "cusparse-$version" cuSPARSE "cuda-version=$version" libcusparse-dev); then
    header=$(find "$deps/cusparse-$version/targets" -name cusparse.h)
    export CDP_CUSPARSE_ROOT=${header%/include/cusparse.h}
  else
    echo "cdpkit: going on without cuSPARSE; the benchmark will leave out its variants"
  fi
}

provide_mpi() { provide mpi MPI mpich; }

# All that the Python package and samples/pytorch need to be built and checked.
provide_python() {
  provide python "Python, with scikit-build-core, nanobind, NumPy, pytest, ruff and mypy," python=3.12 pip \
    scikit-build-core=1.1.1 nanobind=2.12.0 numpy=2 pytest=9.1.1 ruff=0.16.9 mypy=1.20.0
}
