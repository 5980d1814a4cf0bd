# cmake -DROOT=<repository> -P layers.cmake
#
# Fails on an include that points the wrong way, also through a public header, and on what only the
# layer `base` may name. CONTRIBUTING.md has the layers.
cmake_minimum_required(VERSION 3.25)

# Layers of one rank may not include each other.
set(
  kernels
  base
  state
  report
  memory
  queue
  workers
  tree
  "verbs,scheduler"
  program
)
set(host support cuda "memory,executor,trace,testing")
set(ptx "(^|[^a-z_])asm[ (]|[<]volatile [a-zA-Z0-9]+[*]|__ld[a-z]+[(]")
set(lanes "__(activemask|syncwarp|threadfence[a-z_]*|[a-z_]+_sync)[(]|clock(64)?[(]")
set(runtime "(^|[^A-Za-z_])cuda[A-Z][A-Za-z0-9]*[(]|<<<")

set(rank 0)
foreach(part IN ITEMS kernels host)
  foreach(layers IN LISTS ${part})
    string(REPLACE "," ";" layers "${layers}")
    foreach(layer IN LISTS layers)
      set(rank_of_${part}/${layer} ${rank})
    endforeach()
    math(EXPR rank "${rank} + 1")
  endforeach()
endforeach()

# The two parts are installed into one folder, so a header is known by its name there.
set(headers "")
foreach(part IN ITEMS kernels host)
  file(GLOB_RECURSE names RELATIVE "${ROOT}/${part}/include" "${ROOT}/${part}/include/*")
  foreach(name IN LISTS names)
    if(name IN_LIST headers)
      message(SEND_ERROR "${name} is in both kernels/ and host/. Rename one.")
    endif()
    list(APPEND headers ${name})
    file(READ "${ROOT}/${part}/include/${name}" code)
    string(REGEX MATCHALL "\n#include <cdp/[^>]+" includes_${name} "${code}")
    list(TRANSFORM includes_${name} REPLACE ".*<" "")

    if(name MATCHES "^cdp/detail/([^/]+)")
      set(layer_${name} ${part}/${CMAKE_MATCH_1})
      if(NOT DEFINED rank_of_${layer_${name}})
        message(SEND_ERROR "${name} is in no layer. Move it into one.")
      endif()
    endif()
    string(REGEX REPLACE "//[^\n]*" "" code "${code}")
    set(only_in_base "${ptx}|${lanes}")
    if(part STREQUAL "kernels")
      string(APPEND only_in_base "|${runtime}")
    endif()
    string(REGEX REPLACE "(gpu|cycle)_clock" "" code "${code}")
    if(NOT name MATCHES "/detail/base/" AND code MATCHES "${only_in_base}")
      message(SEND_ERROR "${name} names '${CMAKE_MATCH_0}', which only base may. Wrap it there.")
    endif()
  endforeach()
endforeach()

foreach(name IN LISTS headers)
  set(own "${layer_${name}}")
  set(pending ${includes_${name}})
  set(seen "")
  while(own AND pending)
    list(POP_BACK pending included)
    set(other "${layer_${included}}")
    if(NOT other AND NOT included IN_LIST seen)
      list(APPEND seen ${included})
      list(APPEND pending ${includes_${included}})
    elseif(other AND NOT other STREQUAL own AND NOT rank_of_${other} LESS rank_of_${own})
      message(SEND_ERROR "${name} includes ${included}, but ${own} may not use ${other}.")
    endif()
  endwhile()
endforeach()
