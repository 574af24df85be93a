// Which corners, edges and faces of a rank's elements are the same, on this rank and on others. It
// holds for every order.
//
// A part is named by its *index*, 27 element + part, with elements counted on this rank. The copies
// of one corner, edge or face stand in a row, in ascending (global element number, part).
#pragma once

#include <cstdint>
#include <functional>
#include <span>
#include <vector>

#include <lockstep/communicator.hpp>
#include <lockstep/mesh.hpp>

#include "comm/collectives.hpp"

namespace lockstep::internal {

struct PartCopy {
  std::int32_t first;  ///< The index of this rank's first copy in the row.
  std::int32_t count;  ///< The length of the row.
  std::int32_t position : 29;
  std::uint32_t orientation : 3;  ///< To the copy at position 0.
};

struct RemoteCopy {
  std::int32_t first;
  std::int32_t position;
};

/// A rank that has copies in the same rows. Its `received` matches this rank's `sent`.
struct Neighbour {
  int rank;
  std::vector<std::int32_t> sent;
  std::vector<RemoteCopy> received;
};

struct Connectivity {
  Communicator ranks;
  std::vector<std::int64_t> numbers;  ///< Each element's global number.
  std::vector<PartCopy> copies;
  std::vector<Neighbour> neighbours;

  std::int64_t elements() const { return std::ssize(numbers); }
  const PartCopy& copy(std::int64_t element, int part) const {
    return copies[element * parts_per_element + part];
  }

  /// Collective. Calls `visit(remote_copy, value)` with what `value_of(index)` gave on the other
  /// ranks, for each of their copies in this rank's rows.
  template <class ValueOf, class Visit>
  void trade(ValueOf value_of, Visit visit) const {
    std::vector<std::vector<decltype(value_of(0))>> values(ranks.size());
    for (const Neighbour& neighbour : neighbours) {
      for (const std::int32_t index : neighbour.sent) {
        values[neighbour.rank].push_back(value_of(index));
      }
    }
    values = all_to_all(ranks, values);
    for (const Neighbour& neighbour : neighbours) {
      for (std::size_t k = 0; k < neighbour.received.size(); ++k) {
        visit(neighbour.received[k], values[neighbour.rank][k]);
      }
    }
  }
};

/// Collective. Of each rank's own elements, ascending, in a whole mesh or a share.
Connectivity connect(const Communicator& ranks, const Mesh& mesh, const Topology& topology,
                     std::span<const std::int32_t> own);

/// What tells a part's row from all others, without knowing the other ranks' elements.
struct PartName {
  std::int64_t id = 0;
  std::uint64_t qualifier = 0;
  std::uint64_t checksum = 0;   ///< Copies that differ in it are refused.
  Orientation orientation = 0;  ///< To a frame on which all copies agree.
  bool may_be_shared = true;
};

/// Collective. `names` has an entry for each index. Each row is put together on a rank chosen by
/// its name, so no rank sees more than its share.
Connectivity connect(const Communicator& ranks, std::vector<std::int64_t> numbers,
                     std::span<const PartName> names);

/// Collective. At each row's `first`, 27 element + part for its copy at position 0, where `numbers`
/// says how this rank's elements count.
std::vector<std::int64_t> names_of_rows(const Connectivity& connectivity,
                                        std::span<const std::int64_t> numbers);

/// Collective. Elements that are `linked` to a row form pieces, with all others that are linked to
/// it. Gives each element the least of its piece's values.
void spread_least(const Connectivity& connectivity,
                  const std::function<bool(std::int32_t index)>& linked,
                  std::vector<std::int64_t>& values);

}  // namespace lockstep::internal
