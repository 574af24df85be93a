// A mesh that no process holds whole. Each rank's *share* is a Mesh of its own elements, those that
// touch them, and all that touch the surface. That is all that the readers, repairs and checks look
// at for its own elements, so they run on a share as they do on a whole mesh.
#pragma once

#include <cstdint>
#include <functional>
#include <mutex>
#include <span>
#include <string>
#include <vector>

#include <lockstep/mesh/mesh.hpp>

namespace lockstep {

/// Of some elements of the whole mesh.
struct Tally {
  std::int64_t count = 0;
  std::int64_t first = max_total_element_count;
  std::string first_name{};
};

struct MeshShare {
  std::int64_t total = 0;
  std::vector<std::int32_t> numbers{};  ///< In the whole mesh, ascending.
  std::vector<std::int32_t> own{};      ///< Ascending.
  /// The faces that may be outer ones, as the file has them. Others just lack their neighbour here.
  std::vector<ElementFace> surface{};
  /// Collective.
  std::function<Tally(const Tally& own)> add_up{};

  /// The elements that messages have named, by their numbers in the whole mesh.
  mutable std::vector<std::int32_t> named{};
  mutable std::mutex naming{};
};

// These take a whole mesh too.

std::int64_t total_element_count(const Mesh& mesh);
std::int64_t number_in_whole(const Mesh& mesh, std::int64_t element);
/// The reverse. For one that a share lacks, it gives the next.
std::int32_t element_with_number(const Mesh& mesh, std::int64_t number);
/// For messages, from 1.
std::int64_t shown_number(const Mesh& mesh, std::int64_t element);

/// Collective for shares. An element counts as often as it is listed.
Tally tally(const Mesh& mesh, std::span<const std::int32_t> elements);

/// Where a run starts if `count` items are dealt out to `parts` in runs.
constexpr std::int64_t start_of_run(std::int64_t count, int part, int parts) {
  return (count * part + parts - 1) / parts;
}
constexpr int run_with(std::int64_t item, std::int64_t count, int parts) {
  return static_cast<int>(item * parts / count);
}

}  // namespace lockstep
