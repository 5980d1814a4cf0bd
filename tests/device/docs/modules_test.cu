// Runs the examples of docs/modules.md, and wrong uses of a module.
#include <nvJitLink.h>
#include <nvrtc.h>

#include <cdp/buffers.hpp>
#include <cdp/managed_buffer.hpp>
#include <cdp/module.cuh>

#include "../fixture.cuh"

namespace manual {
#include <modules_snippets.cuh>
}  // namespace manual

struct settings {
  float factor;
};

namespace {

using cdp::error_kind;
using cdp::testing::is_fault;

std::vector<char> compiled(const std::string& source, const std::string& arch,
                           const char* expression, const char* last = "-default-device") {
  return manual::compile(source,
                         {"-std=c++17", "-rdc=true", arch.c_str(), "-I" CDP_HEADERS,
                          "-I" CDP_TOOLKIT_HEADERS, "-I" CDP_TOOLKIT_HEADERS "/cccl", last},
                         expression);
}

std::vector<char> image_of(const std::string& source, const char* expression, int sm = 0) {
  if (sm == 0) {
    cudaDeviceProp gpu{};
    cdp::check(cudaGetDeviceProperties(&gpu, 0));
    sm = 10 * gpu.major + gpu.minor;
  }
  const std::string arch = "-arch=sm_" + std::to_string(sm);
  return manual::link(compiled(source, arch, expression), arch.c_str(), CDP_CUDADEVRT);
}

constexpr const char* scaling = R"(
#include <cdp/module_runtime.cuh>
struct settings { float factor; };
template <class T>
__global__ void scale(cdp::context ctx, T* x, int n) {
  if (n < 0) ctx.fail(n);
  else ctx.then(n, [=](cdp::context next, std::size_t i) { x[i] *= next.input<settings>().factor; });
})";

}  // namespace

TEST_CASE("the manual's module compiles and links with no GPU") {
  const std::vector<char> image = image_of(manual::source, "cdp::program_kernel<shrink>", 90);
  CHECK(std::string(image.begin(), image.end()).find("run_function") != std::string::npos);
}

TEST_CASE("the headers name the option that NVRTC lacks") {
  using Catch::Matchers::ContainsSubstring;
  const std::string source = "#include <cdp/detail/base/requirements.hpp>\n__global__ void k() {}";
  CHECK_THROWS_WITH(compiled(source, "-arch=sm_90", "k", "-w"),
                    ContainsSubstring("needs_the_option_default_device"));
  CHECK_THROWS_WITH(manual::compile(source, {"-I" CDP_HEADERS}, "k"),
                    ContainsSubstring("-rdc=true -default-device"));
}

TEST_CASE_METHOD(in_both_modes, "the manual's module runs between runs of the host program") {
  const device_array<float> values(5000);
  manual::fill_and_shrink(gpu, image_of(manual::source, "cdp::program_kernel<shrink>"),
                          values.data(), 5000);
  gpu.run([x = values.data()]
          __device__(cdp::context ctx) { ctx.then(5000, [x](std::size_t i) { x[i] += 1; }); });
  gpu.wait();
  values.require_equals(std::vector<float>(5000, 2));
}

TEST_CASE_METHOD(with_gpu,
                 "a module's root takes buffers and an input, and refuses what does not fit") {
  const cdp::device_module loaded(image_of(scaling, "scale<float>").data());
  const cdp::module_kernel scale = loaded.kernel("scale<float>");
  REQUIRE(scale.parameters().size() == 2);
  CHECK(scale.parameters()[0].type == "float*");

  cdp::managed_buffer<float> managed(3);
  managed.on_host()[2] = 4;
  gpu.with_input(settings{2.5F}).run_kernel(scale, {1, 1}, managed, 3);
  gpu.wait();
  CHECK(managed.on_host()[2] == 10);

  cdp::device_buffer<float> values(3);
  gpu.run_kernel(scale, cdp::cover(0, 32), values, -1);
  gpu.run_kernel(scale, {1, 1}, values, -2);
  CHECK_THROWS_MATCHES(gpu.wait(), cdp::error,
                       is_fault(error_kind::user_failure).with_code(-2).at_line(6));

  const auto refusal = [](const char* words) {
    return is_fault(error_kind::bad_argument).saying(words);
  };
  CHECK_THROWS_MATCHES(gpu.run_kernel(scale, {1, 1}, values), cdp::error,
                       refusal("1 arguments for scale<float>, which takes 2"));
  CHECK_THROWS_MATCHES(gpu.run_kernel(scale, {1, 1}, values, 3L), cdp::error,
                       refusal("of 8 bytes as argument 2"));
  CHECK_THROWS_MATCHES(gpu.run_kernel(scale, {1, 1}, values, 3.0F), cdp::error,
                       refusal("a floating-point number"));
  CHECK_THROWS_MATCHES(gpu.run_kernel(scale, {1, 1}, 8L, 3), cdp::error, refusal("as argument 1"));
  CHECK_THROWS_MATCHES(gpu.run_program(scale, nullptr, 3), cdp::error,
                       refusal("which is a kernel"));
  CHECK_THROWS_MATCHES(loaded.kernel("scale"), cdp::error, refusal("The module has scale<float>."));
}

TEST_CASE_METHOD(gpu_required, "an image that cannot run is refused as it is loaded") {
  const auto load = [](const std::string& source) {
    return cdp::device_module(image_of(source + "__global__ void k() {}", "k").data());
  };
  CHECK_THROWS_MATCHES(load(""), cdp::error,
                       is_fault(error_kind::cuda).saying("Include <cdp/module_runtime.cuh>"));
  for (const char* other : {"__device__ long cdp_module_facts[4];",
                            "#include <cdp/version.hpp>\n#undef CDP_VERSION_PATCH\n"
                            "#define CDP_VERSION_PATCH 99\n#include <cdp/module_runtime.cuh>\n"}) {
    CHECK_THROWS_MATCHES(load(other), cdp::error,
                         is_fault(error_kind::bad_argument).saying("another version of cdpkit"));
  }
}
