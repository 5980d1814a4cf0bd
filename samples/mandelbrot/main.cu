#include <numeric>

#include "mandelbrot.cuh"
#include "reference.hpp"
#include "support/output/png.hpp"
#include "support/program/device_data.hpp"
#include "support/program/run.cuh"
#include "support/text/bad_input.hpp"

namespace {

using mandelbrot::dwell;

struct options {
  double real = -0.7;
  double imaginary = 0;
  double span = 3.6;
  std::uint64_t width = 1920;
  std::uint64_t height = 1280;
  std::uint64_t iterations = 512;

  /// Whether a number of `bits` tells neighbouring pixels well apart.
  [[nodiscard]] bool fits(int bits) const {
    const double largest = std::max({std::abs(real), std::abs(imaginary), 1.0});
    return span / static_cast<double>(width) >= std::ldexp(largest, 4 - bits);
  }

  /// Calls `use` with the view, in floats if they are precise enough.
  template <class Use>
  void with_view(const Use& use) const {
    const double step = span / static_cast<double>(width);
    const auto in = [&](auto zero) {
      using number = decltype(zero);
      return mandelbrot::view<number>{
          static_cast<number>(real - step * static_cast<double>(width - 1) / 2),
          static_cast<number>(imaginary + step * static_cast<double>(height - 1) / 2),
          static_cast<number>(step),
          static_cast<unsigned>(width),
          static_cast<unsigned>(height),
          static_cast<unsigned>(iterations)};
    };
    fits(24) ? use(in(0.0F)) : use(in(0.0));
  }
};

void check(const options& given) {
  if (given.width * given.height > support::max_png_pixels) {
    throw support::bad_input("the picture would have more than " +
                             std::to_string(support::max_png_pixels) +
                             " pixels. Give a smaller --width or --height.");
  }
  if (!given.fits(53)) {
    throw support::bad_input(
        "the pixels would be closer together than a double can tell. Give a larger --span or a "
        "smaller --width.");
  }
}

std::string draw(const std::vector<dwell>& image, const options& given) {
  std::vector<support::colour> palette(given.iterations + 1);
  for (std::size_t i = 0; i < given.iterations; ++i) {
    const double shade = std::log1p(static_cast<double>(i));
    const auto channel = [&](double phase) {
      return static_cast<std::uint8_t>(127.5 - 127.5 * std::cos(0.3 * shade * shade + phase));
    };
    palette[i] = {channel(0.1), channel(0.5), channel(1.1)};
  }
  std::vector<support::colour> pixels(image.size());
  for (std::size_t i = 0; i < image.size(); ++i) pixels[i] = palette[image[i]];
  return support::encode_png(pixels, static_cast<int>(given.width), static_cast<int>(given.height));
}

}  // namespace

int main(int argc, char** argv) {
  support::sample sample("cdp-mandelbrot", "Draws the Mandelbrot set by border subdivision.");
  options given;
  sample.option("--real", given.real, -1e6, 1e6, "The centre's real part");
  sample.option("--imaginary", given.imaginary, -1e6, 1e6, "The centre's imaginary part");
  sample.option("--span", given.span, 0, 1e6, "The width of the view");
  sample.option("--width", given.width, 1, support::max_png_side, "In pixels");
  sample.option("--height", given.height, 1, support::max_png_side, "In pixels");
  sample.option("--iterations", given.iterations, 1, UINT16_MAX, "The most for one pixel");

  std::vector<dwell> expected;
  sample.picture("mandelbrot.png", [&] { return draw(expected, given); });
  const auto on_host = [&] {
    check(given);
    given.with_view([&](const auto& in) {
      const std::vector<dwell> exact = mandelbrot::every_pixel(in, sample.progress());
      expected = exact;
      const mandelbrot::tile_counts tiles = mandelbrot::subdivide(in, expected);
      sample.report("pixels", exact.size());
      sample.report("precision", sizeof in.step == sizeof(float) ? "float" : "double");
      sample.report("filled_tiles", tiles.filled);
      sample.report("inside", std::count(expected.begin(), expected.end(), in.iterations));
      sample.report("differ_from_per_pixel",
                    std::inner_product(exact.begin(), exact.end(), expected.begin(),
                                       std::uint64_t{0}, std::plus<>(), std::not_equal_to<>()));
    });
  };
  const auto on_gpu = [&] {
    cdp::device_buffer<dwell> image(expected.size());
    cdp::check(cudaMemset(image.data(), 0xff, image.size_bytes()));
    given.with_view([&](const auto& in) {
      support::run(sample, [&](cdp::executor& gpu) { mandelbrot::start(gpu, in, image.data()); });
    });
    return support::to_host(image) == expected;
  };
  return sample.main(argc, argv, on_host, on_gpu);
}
