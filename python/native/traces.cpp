// Traces, as plain records.
#include <nanobind/stl/string.h>
#include <nanobind/stl/vector.h>

#include <cdp/trace/chrome.hpp>
#include <cdp/trace/summary.hpp>

#include "bindings.hpp"

namespace native {

void bind_traces(nb::module_& module) {
  using namespace cdp;
  nb::class_<trace_span>(module, "TraceSpan")
      .def_ro("start_ns", &trace_span::start_ns)
      .def_ro("end_ns", &trace_span::end_ns);
  nb::class_<trace_site>(module, "TraceSite")
      .def_ro("verb", &trace_site::verb)
      .def_ro("file", &trace_site::file)
      .def_ro("line", &trace_site::line)
      .def_ro("body", &trace_site::body);
  nb::class_<trace_child, trace_span>(module, "TraceChild")
      .def_ro("site", &trace_child::site)
      .def_prop_ro("engine", [](const trace_child& child) { return name_of(child.engine); })
      .def_ro("is_launch", &trace_child::is_launch)
      .def_ro("calls", &trace_child::calls)
      .def_ro("items", &trace_child::items)
      .def_ro("bytes", &trace_child::bytes);
  nb::class_<trace_wave, trace_span>(module, "TraceWave")
      .def_ro("run", &trace_wave::run)
      .def_ro("number", &trace_wave::number)
      .def_ro("depth", &trace_wave::depth)
      .def_ro("is_continuation", &trace_wave::is_continuation)
      .def_ro("warp_copies", &trace_wave::warp_copies)
      .def_ro("children", &trace_wave::children);
  nb::class_<trace>(module, "Trace")
      .def_ro("sites", &trace::sites)
      .def_ro("waves", &trace::waves)
      .def_ro("scheduling", &trace::scheduling)
      .def_ro("dropped", &trace::dropped)
      .def("to_summary", to_summary)
      .def("to_chrome_json", to_chrome_json);
}

}  // namespace native
