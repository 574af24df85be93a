#include "mesh/gmsh/sections.hpp"

#include <fmt/core.h>

#include <limits>

#include "mesh/reading.hpp"

namespace lockstep::gmsh {
namespace {

int read_dimension(Input& input) {
  const int dimension = input.integer();
  if (dimension < 0 || dimension > 3) input.fail(fmt::format("a dimension is {}", dimension));
  return dimension;
}

/// A minus sign only says that the entity is used in reverse.
std::int32_t read_unsigned_tag(Input& input) {
  const std::int32_t tag = input.integer();
  return tag == std::numeric_limits<std::int32_t>::min() ? 0 : std::abs(tag);
}

std::vector<std::int32_t> read_tag_list(Input& input) {
  std::vector<std::int32_t> tags(input.check_count(input.size(), 1, "tags"));
  for (std::int32_t& tag : tags) tag = read_unsigned_tag(input);
  return tags;
}

void check_total(const Input& input, std::int64_t found, std::int64_t stated) {
  if (found == stated) return;
  input.fail(fmt::format(
      "the section claims {} entries, but its blocks hold {}; save the mesh again", stated, found));
}

void begin_nodes(const Input& input, Contents& contents, std::int64_t count) {
  input.check_count(count, 4, "nodes");
  if (count > std::numeric_limits<std::int32_t>::max()) {
    input.fail(fmt::format("{} nodes are too many; the limit is 2^31 - 1", count));
  }
  contents.points.reserve(count);
  contents.node_places = IdTable(4 * count);
}

void add_node_tag(const Input& input, Contents& contents, std::int64_t tag, std::int64_t place) {
  if (contents.node_places.insert(tag) != place) {
    input.fail(fmt::format("two nodes have the tag {}; save the mesh again", tag));
  }
}

void read_point(Input& input, Contents& contents, std::int64_t tag) {
  for (double& coordinate : contents.points.emplace_back()) {
    coordinate = input.real();
    if (is_usable_coordinate(coordinate)) continue;
    input.fail(fmt::format("node {} {}", tag, bad_coordinate(coordinate)));
  }
}

ElementType read_type(Input& input) {
  const std::int32_t number = input.integer();
  if (const auto type = find_type(number)) return *type;
  input.fail(
      fmt::format("element type {} is unknown; mesh with hexahedra or quadrilaterals", number));
}

/// Reads the nodes of one cell after another, and keeps the cells of the families that matter.
class CellReader {
 public:
  CellReader(Input& input, Contents& contents, bool has_long_tags)
      : input_(input), contents_(contents), has_long_tags_(has_long_tags) {}

  std::int64_t read_tag() {
    return has_long_tags_ || !input_.is_binary() ? input_.size() : input_.integer();
  }

  void read_nodes(Cell cell, bool is_wanted = true) {
    std::swap(nodes_, previous_nodes_);
    nodes_.resize(cell.type.node_count);
    for (std::int32_t& node : nodes_) node = find_node(cell, read_tag());
    // Version 2 lists a cell again for each further group, in reverse for a negative one.
    const bool repeats = cell.group != previous_.group && cell.entity == previous_.entity &&
                         cell.type == previous_.type &&
                         std::ranges::is_permutation(nodes_, previous_nodes_);
    previous_ = cell;
    if (!is_wanted) return;

    const Family family = cell.type.family;
    if (!repeats && contents_.family_counts[static_cast<int>(family)]++ == 0) {
      contents_.first_tags[static_cast<int>(family)] = cell.tag;
    }
    if (family != Family::line && family != Family::quadrilateral && family != Family::hexahedron) {
      return;
    }
    Cells& cells = contents_.cells[dimension_of(family)];
    cell.first_node = repeats ? cells.list.back().first_node : cells.nodes.size();
    if (!repeats) cells.nodes.insert(cells.nodes.end(), nodes_.begin(), nodes_.end());
    cells.list.push_back(cell);
  }

 private:
  std::int32_t find_node(const Cell& cell, std::int64_t tag) const {
    const std::int32_t node = contents_.node_places.find(tag);
    if (node != IdTable::absent) return node;
    input_.fail(fmt::format(
        "the element with tag {} uses node {}, which is not among the nodes; save the mesh again",
        cell.tag, tag));
  }

  Input& input_;
  Contents& contents_;
  bool has_long_tags_;
  Cell previous_;
  std::vector<std::int32_t> nodes_;
  std::vector<std::int32_t> previous_nodes_;
};

/// The tags are the physical group, the entity, a count of partitions and the cell's own partition.
void read_tags_v2(Input& input, Contents& contents, int count, Cell& cell) {
  for (int index = 0; index < count; ++index) {
    const std::int32_t tag = read_unsigned_tag(input);
    if (index < 2) (index == 0 ? cell.group : cell.entity) = tag;
    if (index == 3 && tag > 0) contents.partitions.insert(tag);
  }
}

}  // namespace

void read_entities(Input& input, Contents& contents, bool partitioned) {
  input.begin_data();
  if (partitioned) {
    contents.partition_count = input.size();
    for (auto left = 2 * input.check_count(input.size(), 2, "ghosts"); left > 0; --left) {
      input.integer();
    }
  }
  std::array<std::int64_t, 4> counts{};
  for (std::int64_t& count : counts) count = input.check_count(input.size(), 5, "entities");
  for (int dimension = 0; dimension < 4; ++dimension) {
    for (std::int64_t left = counts[dimension]; left > 0; --left) {
      const Key key{dimension, input.integer()};
      Entity& entity = contents.entities[key];
      entity.whole = partitioned ? Key{read_dimension(input), input.integer()} : key;
      if (partitioned) {
        // What lies between partitions is listed in the files of them all.
        const std::vector<std::int32_t> owners = read_tag_list(input);
        if (owners.size() == 1) contents.partitions.insert(owners[0]);
      }
      input.skip_reals(dimension == 0 ? 3 : 6);
      entity.groups = read_tag_list(input);
      if (dimension > 0) entity.bounds = read_tag_list(input);
    }
  }
}

void read_nodes_v2(Input& input, Contents& contents, bool parametric) {
  const std::int64_t count = input.size();
  input.begin_data();
  begin_nodes(input, contents, count);
  for (std::int64_t place = 0; place < count; ++place) {
    const std::int64_t tag = input.is_binary() ? input.integer() : input.size();
    add_node_tag(input, contents, tag, place);
    read_point(input, contents, tag);
    if (!parametric) continue;
    const int dimension = read_dimension(input);
    input.integer();  // The entity.
    input.skip_reals(dimension % 3);
  }
}

void read_nodes_v4(Input& input, Contents& contents) {
  input.begin_data();
  const std::int64_t blocks = input.check_count(input.size(), 4, "blocks");
  const std::int64_t total = input.size();
  begin_nodes(input, contents, total);
  input.size();  // The lowest and the highest tag.
  input.size();
  std::vector<std::int64_t> tags;
  for (std::int64_t block = 0; block < blocks; ++block) {
    const Key entity{read_dimension(input), input.integer()};
    const bool parametric = input.integer() != 0;
    tags.resize(input.check_count(input.size(), 4, "nodes"));
    const std::int64_t begin = std::ssize(contents.points);
    const std::int64_t end = begin + std::ssize(tags);
    if (end > total) check_total(input, end, total);
    for (std::int64_t place = begin; place < end; ++place) {
      add_node_tag(input, contents, tags[place - begin] = input.size(), place);
    }
    for (const std::int64_t tag : tags) {
      read_point(input, contents, tag);
      if (parametric) input.skip_reals(entity.dimension);
    }
    contents.node_blocks.push_back(
        {entity, static_cast<std::int32_t>(begin), static_cast<std::int32_t>(end)});
  }
  check_total(input, std::ssize(contents.points), total);
}

void read_elements_v2(Input& input, Contents& contents) {
  const std::int64_t total = input.check_count(input.size(), 4, "elements");
  input.begin_data();
  CellReader reader(input, contents, false);
  std::int64_t found = 0;
  while (found < total && !input.is_binary()) {
    Cell cell{.tag = reader.read_tag(), .type = read_type(input)};
    read_tags_v2(input, contents, input.integer(), cell);
    reader.read_nodes(cell);
    ++found;
  }
  while (found < total) {
    const ElementType type = read_type(input);
    const std::int64_t count = input.check_count(input.integer(), 1 + type.node_count, "elements");
    const int tag_count = input.integer();
    for (std::int64_t left = count; left > 0; --left) {
      Cell cell{.tag = reader.read_tag(), .type = type};
      read_tags_v2(input, contents, tag_count, cell);
      reader.read_nodes(cell);
    }
    found += count;
  }
  check_total(input, found, total);
}

void read_elements_v4(Input& input, Contents& contents) {
  input.begin_data();
  const std::int64_t blocks = input.check_count(input.size(), 4, "blocks");
  const std::int64_t total = input.check_count(input.size(), 2, "elements");
  input.size();  // The lowest and the highest tag.
  input.size();
  CellReader reader(input, contents, true);
  std::int64_t found = 0;
  for (std::int64_t block = 0; block < blocks; ++block) {
    const Key entity{read_dimension(input), input.integer()};
    const ElementType type = read_type(input);
    const std::int64_t count = input.check_count(input.size(), 1 + type.node_count, "elements");
    const bool is_between_partitions = contents.whole(entity).dimension != entity.dimension;
    for (std::int64_t left = count; left > 0; --left) {
      reader.read_nodes({.tag = reader.read_tag(), .entity = entity.tag, .type = type},
                        !is_between_partitions);
    }
    found += count;
  }
  check_total(input, found, total);
}

}  // namespace lockstep::gmsh
