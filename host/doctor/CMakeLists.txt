add_library(cdp_doctor_findings STATIC findings.cpp)
target_include_directories(cdp_doctor_findings PUBLIC .)
target_link_libraries(cdp_doctor_findings PRIVATE cdp::memory cdp_warnings)

add_executable(cdp-doctor facts.cpp main.cpp trial.cu)
target_compile_definitions(
  cdp-doctor
  PRIVATE "CDP_ARCHITECTURES=\"$<JOIN:$<TARGET_PROPERTY:CUDA_ARCHITECTURES>,$<COMMA>>\""
)
target_link_libraries(
  cdp-doctor
  PRIVATE cdp::cdp cdp_doctor_findings cdp_warnings CLI11::CLI11 nlohmann_json::nlohmann_json
)
