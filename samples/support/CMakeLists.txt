find_package(Threads REQUIRED)

add_library(
  cdp_sample_support
  STATIC
  dimacs.cpp
  edge_list.cpp
  graph.cpp
  graph_file.cpp
  graph_generators.cpp
  matrix_market.cpp
  sample.cpp
  text_rows.cpp
)
target_include_directories(cdp_sample_support PUBLIC ..)
target_link_libraries(
  cdp_sample_support
  PUBLIC cdp::memory cdp_warnings
  PRIVATE CLI11::CLI11 nlohmann_json::nlohmann_json Threads::Threads
)
