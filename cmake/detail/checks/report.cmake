# The pass's messages. Each names a target, the cause, and the line to write.
include_guard(GLOBAL)

# _cdp_warn(<text>...)
#
# Once for each text, however many configurations or targets lead to it.
function(_cdp_warn)
  _cdp_join_arguments(text)
  string(MD5 key "${text}")
  get_property(given GLOBAL PROPERTY _CDP_WARNED/${key})
  if(NOT given)
    set_property(GLOBAL PROPERTY _CDP_WARNED/${key} TRUE)
    message(WARNING "cdpkit: ${text}")
  endif()
endfunction()

# _cdp_refuse(<text>...)
#
# Stops the configure step. With `_cdp_doubt`, the fault may not be real, so it warns and returns.
function(_cdp_refuse)
  _cdp_join_arguments(text)
  if(NOT _cdp_doubt)
    message(FATAL_ERROR "cdpkit: ${text}")
  endif()
  _cdp_warn(
    "${text}\nThis is only a warning, because it depends on a generator expression whose value is "
    "not known at configure time."
  )
endfunction()

# Joins the calling function's arguments. ARGV would lose the semicolons inside them.
macro(_cdp_join_arguments result)
  set(${result} "")
  set(index 0)
  while(index LESS ARGC)
    string(APPEND ${result} "${ARGV${index}}")
    math(EXPR index "${index} + 1")
  endwhile()
endmacro()

# _cdp_property_line(<result> <target> <property> <value>)
function(_cdp_property_line result target property value)
  if(value MATCHES ";")
    set(value "\"${value}\"")
  endif()
  set(${result} "\n  set_target_properties(${target} PROPERTIES ${property} ${value})" PARENT_SCOPE)
endfunction()
