// Runs SumTiles on the simulator that LOCKSTEP_TTSIM names, and compares it with the host.
#include "sum_tiles.hpp"

#include <cstdio>
#include <vector>

namespace group = lockstep::group;

int main() try {
  constexpr int tiles = 5;
  std::vector<double> values(tiles * tile_size);
  for (int at = 0; at < tiles * tile_size; ++at) values[at] = 1.0 / (at + 1);

  group::Blackhole chip(group::open_simulator());
  const group::OnBlackhole where{chip};
  const group::DramArray<double> operand(chip, values);
  const group::DramArray<double> sums(chip, tile_size);

  group::Config config{.shape = {2, 4}};
  config.lay_out({{tile_size * sizeof(double), group::Sharing::group}}, group::limits_of(where));
  group::launch(where, config, SumTiles{}, operand.data(), tiles, sums.data());
  const std::vector<double> results = sums.read();

  std::vector<double> on_the_host(tile_size);
  group::launch(lockstep::on_host, config, SumTiles{}, values.data(), tiles, on_the_host.data());
  std::printf("%s sums, from %u reads of DRAM\n", results == on_the_host ? "the same" : "other",
              chip.main_memory_reads({0, 0}));
  return results == on_the_host ? 0 : 1;
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
