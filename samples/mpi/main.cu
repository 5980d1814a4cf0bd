// Counts triangles with one executor for each rank. Every rank has the whole graph, and counts the
// triangles at its share of the vertices.
#include "job.hpp"
#include "support/graphs/graph_options.hpp"
#include "support/program/device_data.hpp"
#include "support/program/run.cuh"
#include "triangles/reference.hpp"
#include "triangles/triangles.cuh"

namespace {

struct fail_on_purpose {
  __device__ void operator()(cdp::context ctx) const {
    ctx.then([](cdp::context next) { next.fail(1); });
  }
};

std::uint64_t count_on_gpu(support::sample& sample, const support::graph& graph,
                           triangles::share own, bool fails) {
  const cdp::device_buffer<unsigned> offset = support::to_device(graph.offset());
  const cdp::device_buffer<unsigned> target = support::to_device(graph.target());
  cdp::device_buffer<std::uint64_t> total = support::to_device<std::uint64_t>({UINT64_MAX});
  support::run(sample, [&](cdp::executor& gpu) {
    triangles::start(gpu, {offset.data(), target.data(), graph.rows()}, total.data(), own);
    if (fails) gpu.run(fail_on_purpose{});
  });
  return support::to_host(total)[0];
}

}  // namespace

int main(int argc, char** argv) {
  const job world(argc, argv);
  const triangles::share own{static_cast<unsigned>(world.rank()),
                             static_cast<unsigned>(world.ranks())};

  support::sample sample("cdp-mpi",
                         "Counts the triangles of an undirected graph, on each rank's GPU.");
  sample.be_rank(world.rank(), world.local_rank());
  const support::graph_options input(sample);
  std::optional<std::uint64_t> failing_rank;
  sample.option("--fail-on-rank", failing_rank, 0, own.parts - 1,
                "Fault on that rank's GPU, to see how the job ends");

  std::optional<support::graph> graph;
  std::uint64_t expected = 0;
  const auto on_host = [&] {
    graph = input.load();
    expected = job::sum(triangles::count_on_host(*graph, sample.progress(), own));
    sample.report("triangles", expected);
    sample.report("ranks", own.parts);
  };
  const auto on_gpu = [&] {
    const std::uint64_t gpus = world.distinct_gpus();
    sample.report("gpus", gpus);
    if (gpus < own.parts) {
      sample.report("note", std::to_string(own.parts) + " ranks shared " + std::to_string(gpus) +
                                (gpus == 1 ? " GPU" : " GPUs"));
    }
    const std::uint64_t found =
        job::sum(count_on_gpu(sample, *graph, own, failing_rank == own.part));
    sample.report("triangles", found);
    // Rank 0 gives the verdict, and no other must end the job before it has.
    return found == expected || world.rank() != 0;
  };
  return job::finish(sample.main(argc, argv, on_host, on_gpu));
}
