#include <numeric>

#include "pipeline.cuh"
#include "support/program/device_data.hpp"
#include "support/program/run.cuh"
#include "support/random.hpp"

namespace {

constexpr unsigned most_cents = 10000;

struct answer {
  std::uint64_t kept = 0;
  std::vector<unsigned> products;
  std::vector<std::uint64_t> totals;

  void report(support::sample& sample) const {
    sample.report("kept", kept);
    sample.report("groups", products.size());
    sample.report("total_cents", std::accumulate(totals.begin(), totals.end(), std::uint64_t{0}));
  }
};

answer query_on_host(const std::vector<pipeline::sale>& sales, unsigned products, unsigned least) {
  answer out;
  std::vector<std::uint64_t> totals(products);
  for (const pipeline::sale each : sales) {
    if (each.cents < least) continue;
    out.kept += 1;
    totals[each.product] += each.cents;
  }
  for (unsigned product = 0; product < products; ++product) {
    if (totals[product] == 0) continue;
    out.products.push_back(product);
    out.totals.push_back(totals[product]);
  }
  return out;
}

answer query_on_gpu(support::sample& sample, const std::vector<pipeline::sale>& sales,
                    unsigned product_count, unsigned least) {
  const cdp::device_buffer<pipeline::sale> input = support::to_device(sales);
  cdp::device_buffer<pipeline::sale> kept(sales.size());
  cdp::device_buffer<unsigned> products(product_count);
  cdp::device_buffer<std::uint64_t> totals(product_count);
  cdp::device_buffer<pipeline::counts> counts(1);
  support::run(sample, [&](cdp::executor& gpu) {
    gpu.run(pipeline::query{input.data(), static_cast<int>(input.size()), least, kept.data(),
                            products.data(), totals.data(), counts.data()});
  });
  const pipeline::counts found = support::to_host(counts)[0];
  return {static_cast<std::uint64_t>(found.kept), support::to_host(products.data(), found.groups),
          support::to_host(totals.data(), found.groups)};
}

}  // namespace

int main(int argc, char** argv) {
  support::sample sample("cdp-pipeline", "Filters, sorts and sums sales, with no read-back.");
  std::uint64_t count = 4000000;
  std::uint64_t products = 1000000;
  std::uint64_t least = 7500;
  sample.option("--sales", count, 0, 1U << 30, "How many to generate");
  sample.option("--products", products, 1, 1U << 28, "How many there are to sell");
  sample.option("--least", least, 0, most_cents + 1,
                "Keep the sales of at least this many cents; they are from 1 to 10000");

  std::vector<pipeline::sale> sales;
  answer expected;
  const auto on_host = [&] {
    sales.resize(count);
    for (std::size_t i = 0; i < count; ++i) {
      sales[i] = {static_cast<unsigned>(support::random_bits(1, i) % products),
                  static_cast<unsigned>(support::random_bits(2, i) % most_cents + 1)};
    }
    expected = query_on_host(sales, products, least);
    sample.report("sales", count);
    expected.report(sample);
  };
  const auto on_gpu = [&] {
    const answer found = query_on_gpu(sample, sales, products, least);
    found.report(sample);
    return found.kept == expected.kept && found.products == expected.products &&
           found.totals == expected.totals;
  };
  return sample.main(argc, argv, on_host, on_gpu);
}
