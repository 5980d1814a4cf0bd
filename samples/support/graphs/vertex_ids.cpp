#include "support/graphs/vertex_ids.hpp"

#include <algorithm>
#include <random>

#include "support/parallel.hpp"
#include "support/random.hpp"

namespace support {
namespace {

/// A row for each id. Small ids index it directly. Others are hashed, with a seed that no file can
/// know, and probed in a line: std::unordered_map would take most of the time to read a file.
class id_table {
 public:
  explicit id_table(const std::vector<edge>& edges) {
    std::uint64_t largest = 0;
    for (const edge& each : edges) largest = std::max({largest, each.from, each.to});
    if (largest / 4 <= edges.size()) {
      index_directly(edges, largest);
    } else {
      index_by_hash(edges);
    }
  }

  [[nodiscard]] const std::vector<std::uint64_t>& ids() const { return ids_; }

  [[nodiscard]] std::uint64_t row_of(std::uint64_t id) const {
    return slots_.empty() ? direct_[id] : slots_[place_of(id)].row;
  }

 private:
  struct slot {
    std::uint64_t id = 0;
    unsigned row = 0;
    bool is_used = false;
  };

  void index_directly(const std::vector<edge>& edges, std::uint64_t largest) {
    direct_.resize(largest + 1);
    for (const edge& each : edges) direct_[each.from] = direct_[each.to] = 1;
    for (std::uint64_t id = 0; id <= largest; ++id) {
      if (direct_[id] == 0) continue;
      direct_[id] = static_cast<unsigned>(ids_.size());
      ids_.push_back(id);
    }
  }

  void index_by_hash(const std::vector<edge>& edges) {
    slots_.resize(1024);
    for (std::size_t i = 0; i < edges.size(); ++i) {
      prefetch(edges, i);
      add(edges[i].from);
      add(edges[i].to);
    }
    std::sort(ids_.begin(), ids_.end());
    for (std::size_t row = 0; row < ids_.size(); ++row) {
      slots_[place_of(ids_[row])].row = static_cast<unsigned>(row);
    }
  }

  /// Starts to load what a later edge than `index` will need.
  void prefetch(const std::vector<edge>& edges, std::size_t index) const {
    constexpr std::size_t ahead = 8;
    if (index + ahead >= edges.size()) return;
#if defined(__GNUC__)
    __builtin_prefetch(&slots_[home_of(edges[index + ahead].from)]);
    __builtin_prefetch(&slots_[home_of(edges[index + ahead].to)]);
#endif
  }

  void add(std::uint64_t id) {
    slot& place = slots_[place_of(id)];
    if (place.is_used) return;
    place = {id, 0, true};
    ids_.push_back(id);
    if (2 * ids_.size() <= slots_.size()) return;
    slots_.assign(4 * slots_.size(), {});
    for (const std::uint64_t each : ids_) slots_[place_of(each)] = {each, 0, true};
  }

  [[nodiscard]] std::size_t home_of(std::uint64_t id) const {
    return random_bits(seed_, id) & (slots_.size() - 1);
  }

  [[nodiscard]] std::size_t place_of(std::uint64_t id) const {
    const std::size_t mask = slots_.size() - 1;
    std::size_t place = home_of(id);
    while (slots_[place].is_used && slots_[place].id != id) place = (place + 1) & mask;
    return place;
  }

  std::uint64_t seed_ = std::random_device()();
  std::vector<std::uint64_t> ids_;
  std::vector<unsigned> direct_;
  std::vector<slot> slots_;
};

}  // namespace

std::vector<std::uint64_t> distinct_ids(const std::vector<edge>& edges) {
  return id_table(edges).ids();
}

std::vector<std::uint64_t> number_ids(std::vector<edge>& edges) {
  const id_table table(edges);
  parallel_for(edges.size(), [&](std::size_t i) {
    edges[i] = {table.row_of(edges[i].from), table.row_of(edges[i].to)};
  });
  return table.ids();
}

}  // namespace support
