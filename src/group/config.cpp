// Lays a launch's operands out, and refuses a Config that cannot run.
#include <lockstep/group/config.hpp>

#include <algorithm>

#include <lockstep/group/refusals.hpp>

#include "group/layout_check.hpp"
#include "group/plan.hpp"
#include "group/text.hpp"

namespace lockstep::group {
namespace {

using detail::text;

void check_shape(const Shape& shape) {
  if (shape.rows < 1 || shape.columns < 1) throw Refused(ZeroDimension{shape.rows, shape.columns});
  if (std::int64_t{shape.rows} * shape.columns >= INT32_MAX) {
    throw InputError(text("a group of ", shape.rows, " x ", shape.columns, " is too large"));
  }
  if (shape.leader != feeder && (shape.leader < 0 || shape.leader >= shape.receivers())) {
    throw InputError(text("the leader must be the feeder or a rank below ", shape.receivers(),
                          ", not ", shape.leader));
  }
}

void check_stages(int stages) {
  constexpr int most_stages = 64;
  if (stages < 1 || stages > most_stages) {
    throw InputError(text("a group has 1 to ", most_stages, " stages, not ", stages));
  }
}

void check_operands(const Config& config) {
  if (config.operands.empty() || config.operands.size() > max_operands) {
    throw InputError(
        text("a group has 1 to ", max_operands, " operands, not ", config.operands.size()));
  }
  for (const Operand& operand : config.operands) {
    if (config.shape.leader == feeder &&
        (operand.sharing == Sharing::row || operand.sharing == Sharing::column)) {
      throw InputError("a feeder serves a whole group, not its rows or columns");
    }
  }
}

void check_run(const Config& config) {
  constexpr double longest_wait = 1e6;
  if (config.groups < 0 || config.groups > INT32_MAX / config.shape.members()) {
    throw InputError(text("cannot launch ", config.groups, " groups of ", config.shape.members(),
                          ": a launch has 0 to 2147483647 members"));
  }
  const std::int64_t members = config.groups * config.shape.members();
  if (!config.slots.empty() && std::ssize(config.slots) != members) {
    throw InputError(text(members, " members need as many slots, not ", config.slots.size()));
  }
  if (!config.slots.empty() && config.token == 0) {
    throw InputError("a launch with slots needs a token of its own, from new_token, not 0");
  }
  if (!(config.wait_limit_seconds > 0 && config.wait_limit_seconds <= longest_wait)) {
    throw InputError(text("wait_limit_seconds must be above 0 and at most 10^6, not ",
                          config.wait_limit_seconds));
  }
}

std::uint64_t round_up(std::uint64_t bytes, std::uint64_t multiple) {
  return (bytes + multiple - 1) / multiple * multiple;
}

}  // namespace

void Config::lay_out(std::initializer_list<TileSize> tiles, const Limits& limits) {
  constexpr std::uint32_t tile_alignment = 128;
  check_stages(stages);
  detail::check_limits(limits);
  const std::uint32_t word_bytes =
      std::max({detail::cluster_limits.word_bytes, limits.word_bytes, limits.write_alignment});
  const std::uint64_t start = round_up(shared_bytes, tile_alignment);
  std::uint64_t all_tiles = 0;
  for (const TileSize& tile : tiles) all_tiles += round_up(tile.bytes, tile_alignment);
  const std::uint64_t stage = round_up(all_tiles + 3 * word_bytes * tiles.size(), tile_alignment);
  if (shared_bytes > UINT32_MAX || start + stages * stage > UINT32_MAX) {
    throw InputError(text(stages, " stages of ", stage, " bytes, after ", shared_bytes,
                          ", do not fit 32-bit addresses"));
  }

  operands.clear();
  auto tile_at = static_cast<std::uint32_t>(start);
  auto word_at = static_cast<std::uint32_t>(start + all_tiles);
  for (const TileSize& tile : tiles) {
    operands.push_back(
        {{tile_at, tile.bytes, word_at, word_at + word_bytes, word_at + 2 * word_bytes},
         tile.sharing});
    tile_at += round_up(tile.bytes, tile_alignment);
    word_at += 3 * word_bytes;
  }
  stage_bytes = static_cast<std::uint32_t>(stage);
  shared_bytes = start + stages * stage;
}

void detail::check_config(const Config& config) {
  check_shape(config.shape);
  check_stages(config.stages);
  check_operands(config);
  check_run(config);
}

}  // namespace lockstep::group
