// The quicksort, Mandelbrot and quadtree samples, as they are.
#include "../common/executor_on.cuh"
#include "gallery_variants.hpp"
#include "mandelbrot/mandelbrot.cuh"
#include "mandelbrot/reference.hpp"
#include "quadtree/quadtree.cuh"
#include "quadtree/read_back.cuh"
#include "quadtree/reference.hpp"
#include "quicksort/quicksort.cuh"

namespace bench {
namespace {

template <class T>
using shared_buffer = std::shared_ptr<cdp::device_buffer<T>>;

template <class T>
shared_buffer<T> buffer_of(std::size_t count) {
  return std::make_shared<cdp::device_buffer<T>>(count);
}

template <class T>
shared_buffer<T> buffer_with(const std::vector<T>& values) {
  return std::make_shared<cdp::device_buffer<T>>(support::to_device(values));
}

template <class T>
void reset(const shared_buffer<T>& data, const shared_buffer<T>& input,
           const shared_buffer<T>& spare) {
  cdp::check(cudaMemcpy(data->data(), input->data(), data->size_bytes(), cudaMemcpyDeviceToDevice));
  cdp::check(cudaMemset(spare->data(), 0xff, spare->size_bytes()));
}

prepared_case prepare_sort(unsigned count, cudaStream_t stream) {
  std::vector<unsigned> values(count);
  for (unsigned i = 0; i < count; ++i) values[i] = support::random_bits(1, i);
  const auto input = buffer_with(values);
  std::sort(values.begin(), values.end());
  const auto expected = buffer_with(values);
  const auto keys = buffer_of<unsigned>(count);
  const auto spare = buffer_of<unsigned>(count);
  const auto gpu = executor_on(stream);
  return {[=] { reset(keys, input, spare); },
          [=] {
            gpu->wait();
            return same_words(keys->data(), expected->data(), keys->size_bytes());
          },
          {{"cdpkit", {{"", [=] { quicksort::start(*gpu, keys->data(), spare->data(), count); }}}},
           sort_cub(keys->data(), count, stream),
           sort_radix(input->data(), keys->data(), count, stream)},
          gpu};
}

prepared_case prepare_mandelbrot(cudaStream_t stream) {
  constexpr unsigned side = 16384;
  const mandelbrot::view<float> in{-1.5F, 1, 2.0F / side, side, side, 512};
  support::progress progress;
  std::vector<mandelbrot::dwell> on_host = mandelbrot::every_pixel(in, progress);
  const auto exact = buffer_with(on_host);
  const mandelbrot::tile_counts tiles = mandelbrot::subdivide(in, on_host);
  const auto subdivided = buffer_with(on_host);
  const auto image = buffer_of<mandelbrot::dwell>(on_host.size());
  const auto gpu = executor_on(stream);

  variant per_pixel = mandelbrot_per_pixel(in, image->data(), stream);
  per_pixel.verify = [=] { return same_words(image->data(), exact->data(), image->size_bytes()); };
  return {[=] { cdp::check(cudaMemset(image->data(), 0xff, image->size_bytes())); },
          [=] {
            gpu->wait();
            return same_words(image->data(), subdivided->data(), image->size_bytes());
          },
          {{"cdpkit", {{"", [=] { mandelbrot::start(*gpu, in, image->data()); }}}},
           per_pixel,
           mandelbrot_raw_cdp(in, image->data(), tiles, stream)},
          gpu};
}

prepared_case prepare_quadtree(cudaStream_t stream) {
  constexpr unsigned count = 1U << 22;
  constexpr unsigned leaf_points = 16;
  const std::vector<support::point> values = support::clustered_points(count);
  const auto expected =
      std::make_shared<quadtree::host_tree>(quadtree::build_on_host(values, leaf_points));
  const auto input = buffer_with(values);
  const auto points = buffer_of<support::point>(count);
  const auto spare = buffer_of<support::point>(count);
  const auto root = buffer_of<quadtree::node>(1);
  const auto gpu = executor_on(stream);
  const auto nodes = std::make_shared<cdp::arena>(expected->nodes.size() * sizeof(quadtree::node));
  const auto build = [=] {
    quadtree::start(*gpu, {points->data(), spare->data(), leaf_points, *nodes}, count,
                    expected->area, root->data());
  };
  return {[=] {
            reset(points, input, spare);
            nodes->reset();
            cdp::check(cudaMemset(root->data(), 0, root->size_bytes()));
          },
          [=] {
            gpu->wait();
            quadtree::host_tree found{expected->area, support::to_host(*points),
                                      quadtree::read_back(root->data(), expected->nodes.size())};
            return quadtree::matches(*expected, found);
          },
          {{"cdpkit", {{"", build}}},
           quadtree_raw_cdp(points->data(), spare->data(), leaf_points, root->data(), *expected,
                            stream)},
          gpu};
}

}  // namespace

std::vector<bench_case> gallery_cases() {
  return {{"sort/1m", [](cudaStream_t stream) { return prepare_sort(1U << 20, stream); }},
          {"sort/16m", [](cudaStream_t stream) { return prepare_sort(1U << 24, stream); }},
          {"mandelbrot/16k", prepare_mandelbrot},
          {"quadtree/4m", prepare_quadtree}};
}

}  // namespace bench
