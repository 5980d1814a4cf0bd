add_library(whole STATIC ${SOURCES}/c.cu)
target_link_libraries(
  whole
  PRIVATE "$<$<AND:$<BOOL:yes>,$<NOT:$<PLATFORM_ID:Other>>>:cdp::runtime>"
)

add_executable(app ${SOURCES}/main.cpp)
target_compile_definitions(app PRIVATE "PARTS=RUN(a)RUN(b)RUN(c)")
target_link_libraries(app PRIVATE first "$<LINK_LIBRARY:WHOLE_ARCHIVE,whole>")
