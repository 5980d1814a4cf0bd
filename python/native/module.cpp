// The module's entry, its errors, and what it tells of GPUs and addresses.
#include <nanobind/stl/optional.h>
#include <nanobind/stl/string.h>

#include <cdp/detail/cuda/device_scope.hpp>

#include "bindings.hpp"

namespace native {
namespace {

using namespace nb::literals;

void translate(const std::exception_ptr& thrown, void* /*payload*/) {
  try {
    std::rethrow_exception(thrown);
  } catch (const cdp::error& error) {
    const bool is_argument = error.kind() == cdp::error_kind::bad_argument;
    const nb::object type =
        nb::module_::import_("cdpkit._errors").attr(is_argument ? "ArgumentError" : "Error");
    const nb::object raised = type(error.what());
    raised.attr("kind") = cdp::detail::name_of(error.kind());
    raised.attr("status") = static_cast<int>(error.status());
    raised.attr("sticky") = error.sticky();
    raised.attr("asynchronous") = error.asynchronous();
    raised.attr("file") = error.file();
    raised.attr("line") = error.line();
    raised.attr("wave") = error.wave();
    raised.attr("user_code") = error.user_code();
    PyErr_SetObject(type.ptr(), raised.ptr());
  }
}

int architecture_of(int device) {
  int major = 0;
  int minor = 0;
  cdp::check(cudaDeviceGetAttribute(&major, cudaDevAttrComputeCapabilityMajor, device));
  cdp::check(cudaDeviceGetAttribute(&minor, cudaDevAttrComputeCapabilityMinor, device));
  return 10 * major + minor;
}

/// The GPU that holds `address`, or -1 for the host. Managed memory counts as `own`'s.
int device_holding(std::uintptr_t address, int own) {
  const cdp::detail::device_scope scope(own);
  cudaPointerAttributes place{};
  cdp::check(cudaPointerGetAttributes(&place, pointer<const void*>(address)));
  if (place.type == cudaMemoryTypeManaged) return own;
  return place.type == cudaMemoryTypeDevice ? place.device : -1;
}

}  // namespace
}  // namespace native

NB_MODULE(_native, module) {
  using namespace native;
  nb::register_exception_translator(translate);
  module.def("why_no_gpu", cdp::why_no_gpu, "device"_a = 0,
             "Why that GPU cannot be used, or None if it can.");
  module.def("current_device", cdp::detail::current_device);
  module.def("architecture_of", architecture_of);
  module.def("device_holding", device_holding);
  module.def("synchronize", cdp::detail::wait_for_device, nb::call_guard<nb::gil_scoped_release>());
  bind_traces(module);
  bind_runs(module);
}
