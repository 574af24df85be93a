// The arrays that describe a space point by point.
#include <algorithm>

#include "comm/failure.hpp"
#include "space/space_data.hpp"

namespace lockstep {

using namespace internal;

void internal::fill_ghosts(const Space::Data& space, int threads, const Buffer<double>& values) {
  if (space.ranks().size() == 1) return;
  const Execution host{Backend::cpu, threads};
  const Buffer<double> copies(host, space.numbering.copies);
  const Halo halo(space.ranks(), host, space.numbering.peers);
  halo.begin<double>(host, {values.data(), copies.data()});
  halo.end<double>(host, {values.data(), copies.data()});
}

Buffer<double> internal::node_values(const Space::Data& space, int threads,
                                     const std::function<double(std::int64_t, int)>& value_at) {
  const Execution host{Backend::cpu, threads};
  const Numbering& numbering = space.numbering;
  const Buffer<double> values(host, numbering.nodes);
  for_each_range(threads, numbering.elements, [&](std::int64_t begin, std::int64_t end) {
    for (std::int64_t element = begin; element < end; ++element) {
      const NodeRange& range = numbering.ranges[element];
      for (int index = 0; index < range.nodes; ++index) {
        values[range.first_node + index] = value_at(element, index);
      }
    }
  });
  fill_ghosts(space, threads, values);
  return values;
}

Buffer<double> internal::node_places(const Space::Data& space, int threads) {
  const std::vector<std::int64_t> places = space.domain->places_in_order();
  return node_values(space, threads, [&](std::int64_t element, int index) {
    return static_cast<double>(places[element] * space.basis.cube() + index);
  });
}

std::array<std::vector<double>, 3> Space::coordinates() const {
  const std::int64_t cube = points_per_element();
  std::array<std::vector<double>, 3> all;
  all.fill(std::vector<double>(element_count() * cube));
  for (std::int64_t element = 0; element < element_count(); ++element) {
    const auto along = [&](int axis) { return std::span(all[axis]).subspan(element * cube, cube); };
    element_points(mesh(), element, reference_points(), along(0), along(1), along(2));
  }
  return all;
}

std::vector<double> Space::mass() const {
  const int cube = data_->basis.cube();
  std::vector<double> all(element_count() * cube);
  for_each_element(*data_, threads_of_rank(ranks(), 0),
                   [&](std::int64_t element, const ElementGeometry& geometry) {
                     for (int point = 0; point < cube; ++point) {
                       all[element * cube + point] = geometry.mass(point);
                     }
                   });
  return all;
}

std::vector<std::int64_t> Space::point_ids() const {
  const int threads = threads_of_rank(ranks(), 0);
  const std::vector<std::int64_t>& numbers = data_->connectivity.numbers;
  Buffer<double> ids;
  collectively(ranks(), [&] {
    std::vector<std::int64_t> owned(numbers.size());
    for (std::int64_t element = 0; element < element_count(); ++element) {
      owned[element] = data_->numbering.ranges[element].nodes;
    }
    const std::vector<std::int64_t> firsts = sums_before(ranks(), numbers, owned);
    ids = node_values(*data_, threads, [&](std::int64_t element, int index) {
      return static_cast<double>(firsts[element] + index);
    });
  });
  return at_element_points(*data_, threads,
                           [&](std::int32_t node) { return static_cast<std::int64_t>(ids[node]); });
}

std::vector<double> Space::mask(std::string_view labels) const {
  const Connectivity& connectivity = data_->connectivity;
  std::vector<char> is_masked(connectivity.copies.size());  // At the first copy of each part.
  collectively(ranks(), [&] {
    together(ranks(), [&] {
      for (const BoundaryFace& face : data_->domain->select_faces(labels)) {
        for (int part = 0; part < parts_per_element; ++part) {
          if (is_on_face(part, face.face))
            is_masked[connectivity.copy(face.element, part).first] = 1;
        }
      }
    });
    connectivity.trade(
        [&](std::int32_t index) { return is_masked[connectivity.copies[index].first]; },
        [&](const RemoteCopy& copy, char masked) { is_masked[copy.first] |= masked; });
  });
  const int cube = data_->basis.cube();
  std::vector<double> all(element_count() * cube);
  for (std::int64_t point = 0; point < std::ssize(all); ++point) {
    const int part = part_of_point(static_cast<int>(point % cube), order() + 1);
    all[point] = is_masked[connectivity.copy(point / cube, part).first] != 0 ? 0 : 1;
  }
  return all;
}

GatherScatter Space::gather_scatter(const Execution& execution) const {
  const std::vector<std::int64_t> ids = point_ids();
  const std::vector<std::int64_t> places = data_->domain->places_in_order();
  const std::int64_t cube = points_per_element();
  std::vector<std::int64_t> keys(ids.size());
  for (std::int64_t point = 0; point < std::ssize(keys); ++point) {
    keys[point] = places[point / cube] * cube + point % cube;
  }
  return {ranks(), ids, keys, execution};
}

}  // namespace lockstep
