_cdp_add_catch_tests(samples doctor_program_test.cpp gallery_test.cpp graph_test.cpp jobs_test.cpp mesh_test.cpp mpi_test.cpp output_test.cpp programs_test.cpp solvers_test.cpp trace_test.cpp trees_test.cpp)
target_link_libraries(
  cdp-samples-tests
  PRIVATE cdp_sample_meshes cdp_sample_support miniz::miniz nlohmann_json::nlohmann_json
)
set(mpiexec "")
if(TARGET cdp-mpi AND MPIEXEC_EXECUTABLE)
  set(mpiexec "${MPIEXEC_EXECUTABLE}")
endif()
target_compile_definitions(
  cdp-samples-tests
  PRIVATE "CDP_SAMPLE_DIR=\"$<TARGET_FILE_DIR:cdp-bfs>\"" "CDP_MPIEXEC=\"${mpiexec}\""
)
add_dependencies(cdp-samples-tests cdp-samples cdp-doctor)

find_package(Threads REQUIRED)
# The readers are compiled again, with sanitizers.
get_target_property(readers cdp_sample_readers SOURCES)
list(TRANSFORM readers PREPEND ../../samples/support/)
_cdp_add_catch_tests(readers graph_format_test.cpp graph_reader_test.cpp point_reader_test.cpp reader_property_test.cpp weights_test.cpp ${readers})
target_include_directories(cdp-readers-tests PRIVATE ../../samples)
target_link_libraries(
  cdp-readers-tests
  PRIVATE cdp::memory Threads::Threads $<TARGET_NAME_IF_EXISTS:RapidJSON>
)
target_compile_definitions(cdp-readers-tests PRIVATE _GLIBCXX_ASSERTIONS)
target_compile_options(cdp-readers-tests PRIVATE ${sanitizers} -O0)
target_link_options(cdp-readers-tests PRIVATE ${sanitizers})
