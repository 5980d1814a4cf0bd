#include <algorithm>
#include <map>
#include <numeric>

#include "gather.cuh"
#include "support/program/device_data.hpp"
#include "support/program/run.cuh"
#include "support/random.hpp"

namespace {

using gather::features;
using gather::page_tokens;
using gather::token;

constexpr std::size_t table_width = 64;

/// Most sequences are short and some are empty. Their pages are scattered among as many dead ones.
struct paged_cache {
  std::vector<unsigned> first_token{0};
  std::vector<unsigned> page_table;
  std::vector<token> tokens;
  std::size_t live_pages = 0;

  explicit paged_cache(std::size_t sequences = 0) : page_table(sequences * table_width) {
    std::vector<std::size_t> entries;
    for (std::size_t i = 0; i < sequences; ++i) {
      const auto count = static_cast<unsigned>(std::pow(support::random_unit(1, i), 3) *
                                               table_width * page_tokens);
      first_token.push_back(first_token.back() + count);
      for (unsigned page = 0; page * page_tokens < count; ++page) {
        entries.push_back(i * table_width + page);
      }
    }
    live_pages = entries.size();
    std::vector<unsigned> pages(2 * live_pages);
    std::iota(pages.begin(), pages.end(), 0);
    for (std::size_t i = 0; i < live_pages; ++i) {
      std::swap(pages[i], pages[i + support::random_bits(2, i) % (pages.size() - i)]);
      page_table[entries[i]] = pages[i];
    }
    tokens.resize(pages.size() * page_tokens);
    for (std::size_t i = 0; i < tokens.size() * features; ++i) {
      tokens[i / features].feature[i % features] = static_cast<float>(support::random_unit(3, i));
    }
  }
};

struct result {
  std::vector<token> packed;
  std::vector<token> pooled;
};

result gather_on_host(const paged_cache& cache, std::size_t sequences) {
  result out{{}, std::vector<token>(sequences)};
  for (std::size_t sequence = 0; sequence < sequences; ++sequence) {
    float* largest = out.pooled[sequence].feature;
    std::fill_n(largest, features, -INFINITY);
    for (unsigned i = 0; out.packed.size() < cache.first_token[sequence + 1]; ++i) {
      const std::size_t page = cache.page_table[sequence * table_width + i / page_tokens];
      const token& next =
          out.packed.emplace_back(cache.tokens[page * page_tokens + i % page_tokens]);
      for (unsigned f = 0; f < features; ++f) largest[f] = std::max(largest[f], next.feature[f]);
    }
  }
  return out;
}

bool same(const std::vector<token>& a, const std::vector<token>& b) {
  return std::equal(a.begin(), a.end(), b.begin(), b.end(), [](const token& p, const token& q) {
    return std::equal(p.feature, p.feature + features, q.feature);
  });
}

}  // namespace

int main(int argc, char** argv) {
  support::sample sample("cdp-gather", "Packs sequences from a paged cache, then pools each one.");
  const std::map<std::string, cdp::copy_engine> engines{{"automatic", cdp::copy_engine::automatic},
                                                        {"kernel", cdp::copy_engine::kernel},
                                                        {"runtime", cdp::copy_engine::runtime}};
  std::uint64_t sequences = 1000;
  std::string engine = "automatic";
  sample.option("--sequences", sequences, 0, 1U << 18, "How many to generate");
  sample.choice("--engine", engine, {"automatic", "kernel", "runtime"}, "What makes the copies");

  paged_cache cache;
  result expected;
  const auto on_host = [&] {
    cache = paged_cache(sequences);
    expected = gather_on_host(cache, sequences);
    sample.report("sequences", sequences);
    sample.report("pages", cache.live_pages);
    sample.report("packed_bytes", expected.packed.size() * sizeof(token));
  };
  const auto on_gpu = [&] {
    const cdp::device_buffer<token> tokens = support::to_device(cache.tokens);
    const cdp::device_buffer<unsigned> page_table = support::to_device(cache.page_table);
    const cdp::device_buffer<unsigned> first_token = support::to_device(cache.first_token);
    cdp::device_buffer<token> packed(expected.packed.size());
    cdp::device_buffer<token> pooled(sequences);
    const gather::batch batch{tokens.data(),      page_table.data(), table_width,
                              first_token.data(), packed.data(),     pooled.data()};
    cdp::executor_options options;
    options.engine = engines.at(engine);
    support::run(
        sample, [&](cdp::executor& gpu) { gather::start(gpu, batch, sequences); }, options);
    return same(support::to_host(packed), expected.packed) &&
           same(support::to_host(pooled), expected.pooled);
  };
  return sample.main(argc, argv, on_host, on_gpu);
}
