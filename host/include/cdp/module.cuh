// Device code that was compiled and linked at run time; see docs/modules.md.
#pragma once

#include <cdp/executor.cuh>
// After the checks of the one above.
#include <cdp/detail/cuda/shared_memory.hpp>
#include <cdp/detail/executor/module_call.cuh>
#include <cdp/detail/program/module_facts.cuh>
#include <cdp/detail/support/signature.hpp>
#include <cdp/devices.hpp>
#include <cstring>

#if CUDART_VERSION < 12080
#error "cdpkit's modules need the runtime of CUDA 12.8 or later: use a later nvcc."
#endif

namespace cdp {

/// A linked image, loaded on the GPU that was current when it was made. It must outlive its
/// kernels' graphs, and the taking of their traces. Move-only. The destructor waits for the GPU.
class device_module {
 public:
  /// `image` is a cubin that holds <cdp/module_runtime.cuh> and cudadevrt. It is copied. Throws
  /// cdp::error if it does not, or if it is for another GPU.
  explicit device_module(const void* image, source_location where = source_location::current()) {
    const auto need = [where](cudaError_t status, const char* remedy = "") {
      detail::require(status, "loading a module", where, remedy);
    };
    need(cudaGetDevice(&device_), detail::no_gpu_remedy);
    need(cudaLibraryLoadData(library_.out(), image, nullptr, nullptr, 0, nullptr, nullptr, 0),
         build_remedy);
    unsigned count = 0;
    need(cudaLibraryGetKernelCount(&count, library_.get()), build_remedy);
    std::vector<cudaKernel_t> handles(count);
    if (count != 0) {
      need(cudaLibraryEnumerateKernels(handles.data(), count, library_.get()), build_remedy);
    }

    int most_shared = 0;
    need(cudaDeviceGetAttribute(&most_shared, cudaDevAttrMaxSharedMemoryPerBlockOptin, device_));
    for (const void* handle : handles) {
      const char* symbol = nullptr;
      need(cudaFuncGetName(&symbol, handle), build_remedy);
      const detail::signature found = detail::signature_of(symbol);
      if (found.name == "cdp::detail::run_crew<void>") {
        crew_ = handle;
        detail::opt_in(handle, sizeof(detail::scheduler_pass));
      } else if (found.name.rfind("cdp::detail::drain_large_handles<", 0) == 0) {
        detail::opt_in(handle, detail::room_in(handle, most_shared));
      } else {
        if (found.is_program) detail::opt_in(handle, sizeof(detail::program_pass));
        kernels_.push_back({handle, symbol, found});
      }
    }
    check_facts(where);
  }

  device_module(device_module&&) = default;
  device_module& operator=(device_module&&) = delete;

  ~device_module() {
    if (library_.get() != nullptr) detail::wait_for_device(device_);
  }

  /// A kernel that takes a cdp::context first, or a program; see cdp::program_kernel. `name` is as
  /// in the source, with its namespaces, or else a symbol, such as one of NVRTC's lowered names.
  /// Throws cdp::error unless exactly one has it.
  [[nodiscard]] module_kernel kernel(const std::string& name,
                                     source_location where = source_location::current()) const {
    const entry& found = find(name, where);
    const detail::device_scope scope(device_);
    std::vector<kernel_parameter> parameters = parameters_of(found);
    const bool takes_context = !parameters.empty() && parameters[0].bytes == sizeof(context) &&
                               (parameters[0].type.empty() || parameters[0].type == "cdp::context");
    if (!found.read.is_program && !takes_context) {
      detail::throw_bad_argument("the look-up of " + name, where,
                                 "found a kernel that cannot start a run. Give it a cdp::context, "
                                 "by value, as its first parameter.");
    }
    module_kernel root;
    root.name_ = found.read.name;
    root.parameters_.assign(parameters.begin() + (found.read.is_program ? 2 : 1), parameters.end());
    root.handle_ = found.handle;
    root.crew_ = crew_;
    root.device_ = device_;
    root.is_program_ = found.read.is_program;
    root.where_ = where;
    return root;
  }

 private:
  static constexpr const char* build_remedy =
      "Link it with cudadevrt, into a cubin for this GPU's own architecture.";

  struct entry {
    const void* handle;
    std::string symbol;
    detail::signature read;

    [[nodiscard]] bool is_root() const {
      return read.is_program ||
             (read.types.empty() ? symbol[0] != '_' : read.types[0] == "cdp::context");
    }
  };

  void check_facts(source_location where) const {
    void* address = nullptr;
    std::size_t bytes = 0;
    const cudaError_t status =
        cudaLibraryGetGlobal(&address, &bytes, library_.get(), "cdp_module_facts");
    detail::require(
        status, "loading a module", where,
        status == cudaErrorSymbolNotFound
            ? "Include <cdp/module_runtime.cuh> in one of the sources that NVRTC compiles."
            : build_remedy);
    const detail::module_facts own;
    detail::module_facts given;
    if (bytes == sizeof given) check(cudaMemcpy(&given, address, bytes, cudaMemcpyDefault), where);
    if (crew_ == nullptr || bytes != sizeof given || std::memcmp(&given, &own, bytes) != 0) {
      detail::throw_bad_argument("the module", where,
                                 "was compiled with another version of cdpkit. Compile it with the "
                                 "headers that this program was built with.");
    }
  }

  [[nodiscard]] const entry& find(const std::string& name, source_location where) const {
    std::vector<const entry*> matches;
    std::string roots;
    std::string symbols;
    for (const entry& each : kernels_) {
      if (each.is_root()) roots += (roots.empty() ? "" : ", ") + each.read.name;
      if (each.symbol != name && each.read.name != name) continue;
      matches.push_back(&each);
      symbols += (symbols.empty() ? "" : ", ") + each.symbol;
    }
    if (matches.size() == 1) return *matches[0];
    detail::throw_bad_argument(
        "the look-up of " + name, where,
        matches.empty()
            ? "found nothing. The module has " + (roots.empty() ? "no root" : roots) +
                  ". A program, or an instance of a template, must be named when it is compiled."
            : "found several kernels. Rename them, or give one's symbol: " + symbols + ".");
  }

  static std::vector<kernel_parameter> parameters_of(const entry& kernel) {
    std::vector<kernel_parameter> all;
    std::size_t offset = 0;
    std::size_t bytes = 0;
    // CUDA has no call that counts them.
    while (cudaFuncGetParamInfo(kernel.handle, all.size(), &offset, &bytes) == cudaSuccess) {
      all.push_back({"", bytes});
    }
    cudaGetLastError();
    if (kernel.read.types.size() == all.size()) {
      for (std::size_t i = 0; i < all.size(); ++i) all[i].type = kernel.read.types[i];
    }
    return all;
  }

  int device_ = 0;
  detail::owned<cudaLibrary_t, cudaLibraryUnload> library_;
  const void* crew_ = nullptr;
  std::vector<entry> kernels_;
};

}  // namespace cdp
