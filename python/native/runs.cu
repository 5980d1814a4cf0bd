// Modules and executors. Whatever may block does so without the GIL.
#include <nanobind/stl/array.h>
#include <nanobind/stl/chrono.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/vector.h>

#include <cdp/module.cuh>
#include <cdp/trace.cuh>

#include "bindings.hpp"

namespace native {
namespace {

using namespace cdp::detail;
using without_gil = nb::call_guard<nb::gil_scoped_release>;
using sides = std::array<unsigned, 3>;

/// Calls `make()` with `device` current. It starts that GPU's context if need be.
template <class Make>
void on_device(int device, cdp::source_location where, const Make& make) {
  const nb::gil_scoped_release released;
  cdp::check(cudaInitDevice(device, 0, 0), where);
  const device_scope scope(device, where);
  make();
}

/// Unloading waits for the GPU, where a run may be that only another thread will cancel.
struct held_module {
  std::unique_ptr<cdp::device_module> loaded;

  ~held_module() {
    const nb::gil_scoped_release released;
    loaded.reset();
  }
};

/// An executor whose runs take their place among the work of the arrays' own streams.
class array_executor {
 public:
  array_executor(const cdp::executor_options& options, int device, cdp::source_location where)
      : gpu(std::make_unique<cdp::executor>(options, where)), device_(device) {
    cdp::check(cudaEventCreateWithFlags(joint_.out(), cudaEventDisableTiming), where);
    cdp::check(cudaEventCreateWithFlags(mark_.out(), cudaEventDisableTiming), where);
  }

  /// `packed` has the arguments end to end. The run comes after the work that is in `others`, and
  /// before all their later work. Returns whether it was captured in a graph.
  bool start(const cdp::module_kernel& root, const std::optional<sides>& grid, const sides& block,
             std::size_t shared_bytes, const nb::bytes& packed, std::uintptr_t on,
             const std::vector<std::uintptr_t>& others, nb::handle frame) {
    const cdp::source_location where = place_of(frame);
    std::vector<void*> arguments;
    arguments.reserve(root.parameters().size() + 2);
    char* next = const_cast<char*>(packed.c_str());
    for (const cdp::kernel_parameter& each : root.parameters()) {
      arguments.push_back(std::exchange(next, next + each.bytes));
    }

    const nb::gil_scoped_release released;
    const device_scope scope(device_, where);
    auto* const stream = pointer<cudaStream_t>(on);
    for (const std::uintptr_t other : others) order(pointer<cudaStream_t>(other), stream, where);
    if (grid) {
      const cdp::shape shape(dim3((*grid)[0], (*grid)[1], (*grid)[2]),
                             dim3(block[0], block[1], block[2]), shared_bytes, where);
      module_runs::run_kernel(gpu->on(stream), root, shape, std::move(arguments));
    } else {
      module_runs::run_program(gpu->on(stream), root, std::move(arguments), where);
    }
    for (const std::uintptr_t other : others) order(stream, pointer<cudaStream_t>(other), where);
    return channel_of(*gpu)->is_capturing();
  }

  /// If the GPU has passed the mark, moves it to the end of the stream, and returns true.
  bool move_mark(std::uintptr_t stream) {
    const device_scope scope(device_);
    const beside_captures unrelated;
    cudaError_t status = cudaEventQuery(mark_.get());
    if (status == cudaSuccess) status = cudaEventRecord(mark_.get(), pointer<cudaStream_t>(stream));
    ignore(status);
    return status == cudaSuccess;
  }

  std::unique_ptr<cdp::executor> gpu;  // Until it is closed.

 private:
  void order(cudaStream_t first, cudaStream_t second, cdp::source_location where) const {
    if (first == second) return;
    cudaError_t status = cudaEventRecord(joint_.get(), first);
    if (status == cudaSuccess) status = cudaStreamWaitEvent(second, joint_.get());
    require(unless_crashed(status), "ordering the run with an array's stream", where,
            "Give it live streams of the executor's GPU.");
  }

  int device_;
  owned_event joint_;
  owned_event mark_;
};

void bind_options(nb::module_& module) {
  using options = cdp::executor_options;
  nb::enum_<cdp::copy_engine>(module, "CopyEngine")
      .value("automatic", cdp::copy_engine::automatic)
      .value("runtime", cdp::copy_engine::runtime)
      .value("kernel", cdp::copy_engine::kernel);
  nb::class_<options>(module, "Options")
      .def(nb::init<>())
      .def("set_stream", [](options& self,
                            std::uintptr_t stream) { self.stream = pointer<cudaStream_t>(stream); })
      .def("set_workspace",
           [](options& self, std::uintptr_t address) { self.workspace = pointer<void*>(address); })
      .def_rw("workspace_bytes", &options::workspace_bytes)
      .def_rw("engine", &options::engine)
      .def_rw("max_waves", &options::max_waves)
      .def_rw("strict", &options::strict)
      .def_rw("seed", &options::seed)
      .def_rw("trace", &options::trace)
      .def_rw("trace_events", &options::trace_events)
      .def_rw("child_deadline", &options::child_deadline);
}

void bind_statistics(nb::module_& module) {
  using counts = cdp::run_statistics;
  nb::class_<counts>(module, "Statistics")
      .def_ro("waves", &counts::waves)
      .def_ro("resident_waves", &counts::resident_waves)
      .def_ro("launches", &counts::launches)
      .def_ro("runtime_copies", &counts::runtime_copies)
      .def_ro("peak_workspace_bytes", &counts::peak_workspace_bytes)
      .def_ro("kernel_copies", &counts::kernel_copies)
      .def_ro("items", &counts::items)
      .def_ro("tree_tasks", &counts::tree_tasks);
}

void bind_modules(nb::module_& module) {
  nb::class_<cdp::kernel_parameter>(module, "Parameter")
      .def_ro("type", &cdp::kernel_parameter::type)
      .def_ro("bytes", &cdp::kernel_parameter::bytes);
  nb::class_<cdp::module_kernel>(module, "Kernel")
      .def_prop_ro("is_program", &cdp::module_kernel::is_program)
      .def_prop_ro("parameters", &cdp::module_kernel::parameters);
  nb::class_<held_module>(module, "Module")
      .def("__init__",
           [](held_module* self, const nb::bytes& image, int device, nb::handle frame) {
             const cdp::source_location where = place_of(frame);
             const char* bytes = image.c_str();
             on_device(device, where, [&] {
               new (self) held_module{std::make_unique<cdp::device_module>(bytes, where)};
             });
           })
      .def(
          "kernel",
          [](const held_module& self, const std::string& name, nb::handle frame) {
            return self.loaded->kernel(name, place_of(frame));
          },
          nb::keep_alive<0, 1>());
}

}  // namespace

void bind_runs(nb::module_& module) {
  bind_options(module);
  bind_statistics(module);
  bind_modules(module);
  using self_type = array_executor;
  nb::class_<self_type>(module, "Executor")
      .def("__init__",
           [](self_type* self, const cdp::executor_options& options, int device, nb::handle frame) {
             const cdp::source_location where = place_of(frame);
             on_device(device, where, [&] { new (self) self_type(options, device, where); });
           })
      .def("start", &self_type::start, nb::arg(), nb::arg().none(), nb::arg(), nb::arg(), nb::arg(),
           nb::arg(), nb::arg(), nb::arg())
      .def("move_mark", &self_type::move_mark)
      .def("stream",
           [](self_type& self) { return reinterpret_cast<std::uintptr_t>(self.gpu->stream()); })
      .def(
          "wait_for",
          [](self_type& self, double seconds) {
            return self.gpu->wait_for(std::chrono::duration<double>(seconds));
          },
          without_gil())
      .def("is_idle", [](self_type& self) { return channel_of(*self.gpu)->is_idle(); })
      .def("cancel",
           [](self_type& self) {
             if (self.gpu) self.gpu->cancel();
           })
      .def("statistics", [](self_type& self) { return self.gpu->statistics(); })
      .def("take_trace",
           [](self_type& self, nb::handle frame) {
             const cdp::source_location where = place_of(frame);
             const nb::gil_scoped_release released;
             return cdp::take_trace(*self.gpu, where);
           })
      .def("close", [](self_type& self) {
        // Taken with the GIL, so that a cancel from another thread finds it whole or gone.
        std::unique_ptr<cdp::executor> closed = std::move(self.gpu);
        const nb::gil_scoped_release released;
        closed.reset();
      });
}

}  // namespace native
