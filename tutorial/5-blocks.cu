// Threads that work together: each hand of cards that is out of order gets a block to sort it.
#include <cdp/cdp.cuh>
#include <cstdio>

constexpr unsigned hands = 4;
constexpr unsigned cards = 32;

/// Each thread takes a card, and counts those that go before it.
struct sort_hand {
  char* hand;
  int* moved;

  __device__ void operator()(cdp::block block) const {
    char* held = block.shared<char>(cards);
    const char own = held[block.rank] = hand[block.rank];
    block.sync();

    unsigned place = 0;
    for (unsigned i = 0; i < cards; ++i) {
      if (held[i] < own || (held[i] == own && i < block.rank)) ++place;
    }
    hand[place] = own;

    const int total = block.reduce(place == block.rank ? 0 : 1, [](int a, int b) { return a + b; });
    if (block.rank == 0) *moved = total;
  }
};

void sort_where_needed(cdp::executor& gpu, char* table, int* moved) {
  gpu.run(hands, [=] __device__(cdp::context ctx, std::size_t i) {
    char* hand = table + i * cards;
    bool is_sorted = true;
    for (unsigned k = 1; k < cards; ++k) is_sorted = is_sorted && hand[k - 1] <= hand[k];

    moved[i] = 0;
    if (!is_sorted) ctx.spawn_blocks<cards>(1, sort_hand{hand, moved + i}, cards * sizeof(char));
  });
}

int main() try {
  cdp::executor gpu;
  const char dealt[] =
      "thequickbrownfoxjumpsoveralazydo"
      "aaaabbbbccccddddeeeeffffgggghhhh"
      "abcdefghijklmnopqrstuvwxyzzzzzzy"
      "ddddddddccccccccbbbbbbbbaaaaaaaa";
  cdp::pinned_buffer<char> table(sizeof dealt);
  cdp::pinned_buffer<int> moved(hands);
  for (std::size_t i = 0; i < table.size(); ++i) table[i] = dealt[i];

  sort_where_needed(gpu, table.data(), moved.data());
  gpu.wait();

  for (std::size_t i = 0; i < hands; ++i) {
    std::printf("%.32s %d moved\n", &table[i * cards], moved[i]);
  }
} catch (const cdp::error& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
