find_package(Threads REQUIRED)
_cdp_provide_library(miniz 3.0 CONDA miniz=3.1.1 GITHUB richgel999/miniz TAG 3.1.1)
# A copy that is built from source lacks the installed one's name.
if(NOT TARGET miniz::miniz)
  add_library(miniz::miniz ALIAS miniz)
endif()

# Apart, so that the tests can build them again with sanitizers.
add_library(
  cdp_sample_readers
  STATIC
  adjacency_list.cpp
  declared_edges.cpp
  dimacs.cpp
  edge_counts.cpp
  edge_list.cpp
  edge_lookalikes.cpp
  fields.cpp
  graph.cpp
  graph_file.cpp
  list_rows.cpp
  matrix_market.cpp
  metis.cpp
  point_file.cpp
  point_layout.cpp
  text_file.cpp
  text_rows.cpp
  vertex_ids.cpp
)
target_compile_features(cdp_sample_readers PUBLIC cxx_std_17)
target_include_directories(cdp_sample_readers PUBLIC ..)
target_link_libraries(cdp_sample_readers PUBLIC cdp::memory cdp_warnings Threads::Threads)

add_library(
  cdp_sample_support
  STATIC
  graph_generators.cpp
  graph_options.cpp
  output_file.cpp
  png.cpp
  point_generator.cpp
  progress.cpp
  sample.cpp
  svg.cpp
)
target_link_libraries(
  cdp_sample_support
  PUBLIC cdp_sample_readers
  PRIVATE CLI11::CLI11 miniz::miniz nlohmann_json::nlohmann_json
)
