#include <lockstep/group/partition.hpp>

#include <algorithm>

#include <lockstep/group/refusals.hpp>

#include "group/text.hpp"

namespace lockstep::group {
namespace {

void check_dimensions(int rows, int columns) {
  if (rows < 1 || columns < 1) throw Refused(ZeroDimension{rows, columns});
}

/// Names the first index that fails, going along the rectangle's rows.
void check_fits(const Grid& grid, int first, int rows, int columns) {
  const Coordinate corner = grid.at(first);
  const std::int64_t width = grid.width();
  if (columns > width - corner.x) throw Refused(WrapsRow{grid.width(), (corner.y + 1) * width});
  if (rows > grid.height() - corner.y) {
    throw Refused(LeavesGrid{grid.width(), grid.height() * width + corner.x});
  }
}

}  // namespace

std::vector<Range> split(Range whole, int parts) {
  if (whole.count < 0 || parts < 1) {
    throw InputError(detail::text("cannot split ", whole.count, " items into ", parts, " parts"));
  }
  std::vector<Range> ranges(parts);
  std::int64_t next = whole.first;
  for (int part = 0; part < parts; ++part) {
    ranges[part] = {next, whole.count / parts + (part < whole.count % parts ? 1 : 0)};
    next += ranges[part].count;
  }
  return ranges;
}

std::vector<Share> partition(const Grid& grid, int groups) {
  const int banks = grid.hardware().banks;
  if (groups < 1 || groups > std::min(grid.cores(), banks)) {
    throw Refused(BadGroupCount{groups, grid.cores(), banks});
  }
  const std::vector<Range> cores_of = split({0, grid.cores()}, groups);
  const std::vector<Range> banks_of = split({0, banks}, groups);
  std::vector<Share> shares(groups);
  for (int group = 0; group < groups; ++group) shares[group] = {cores_of[group], banks_of[group]};
  return shares;
}

std::span<Coordinate> rectangle(const Grid& grid, int first, int rows, int columns,
                                std::span<Coordinate> out) {
  check_dimensions(rows, columns);
  const std::int64_t needed = std::int64_t{rows} * columns;
  if (std::ssize(out) < needed) throw Refused(OutputTooSmall{needed, out.size()});
  check_fits(grid, first, rows, columns);
  const Coordinate corner = grid.at(first);
  for (int rank = 0; rank < needed; ++rank) {
    out[rank] = {corner.x + rank % columns, corner.y + rank / columns};
  }
  return out.first(needed);
}

std::vector<Coordinate> rectangle(const Grid& grid, int first, int rows, int columns) {
  check_dimensions(rows, columns);
  check_fits(grid, first, rows, columns);
  std::vector<Coordinate> cores(rows * columns);
  rectangle(grid, first, rows, columns, cores);
  return cores;
}

}  // namespace lockstep::group
