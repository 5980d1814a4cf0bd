# Each preset and each toolchain file, copied alone into a project that does not use cdpkit.

# _cdp_add_preset_cases(<name> <option of _cdp_add_case>...)
function(_cdp_add_preset_cases name)
  set(
    common
    without_cdpkit
    FRESH
    PREPARE
    copy_toolchain
    LINKED
    app:ab
    ${ARGN}
  )
  _cdp_add_case("the preset ${name}" ${common} OPTIONS --preset=${name})
  _cdp_add_case("the toolchain file ${name}" ${common} OPTIONS --toolchain=${name}.cmake)
endfunction()

set(local "${CMAKE_CUDA_ARCHITECTURES_NATIVE}")
list(FILTER local INCLUDE REGEX "^[0-9]+")
if(local)
  _cdp_add_preset_cases(local FOR ${local})
else()
  _cdp_add_preset_cases(local SKIP "no GPU")
  _cdp_add_case(
    "the toolchain file local refuses a machine with no GPU" without_cdpkit
    FRESH PREPARE copy_toolchain OPTIONS --toolchain=local.cmake
    REFUSED "nvidia-smi lists none.*-DCMAKE_CUDA_ARCHITECTURES=90"
  )
endif()

# Those for one generation run only where the local GPU is of that generation or a later one.
function(_cdp_add_generation name)
  set(only ONLY build)
  string(REGEX MATCH "^[0-9]+" gpu "${local}")
  if(NOT gpu OR gpu GREATER_EQUAL ARGV1)
    set(only "")
  endif()
  _cdp_add_preset_cases(${name} ${only} FOR ${ARGN})
endfunction()

if(CMAKE_CUDA_COMPILER_VERSION VERSION_LESS 12.8)
  set(lacks_blackwell SKIP "Blackwell needs CUDA 12.8")
endif()
_cdp_add_generation(ampere 80 86)
_cdp_add_generation(ada 89)
_cdp_add_generation(hopper 90)
_cdp_add_generation(blackwell 100 120 ${lacks_blackwell})
_cdp_add_preset_cases(portable FOR 75 80 90)
_cdp_add_preset_cases(debug FOR 75 80 90 COMMANDS_MATCH " -G ")

find_program(cross_compiler aarch64-linux-gnu-g++ NO_CACHE)
if(NOT cross_compiler OR NOT EXISTS "${nvcc_folder}/../targets/sbsa-linux")
  set(lacks_cross SKIP "it needs aarch64-linux-gnu-g++ and the toolkit's sbsa-linux target")
endif()
_cdp_add_preset_cases(aarch64 FOR 90 ONLY build COMMANDS_MATCH aarch64-linux-gnu ${lacks_cross})
