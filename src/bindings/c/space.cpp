#include <algorithm>
#include <utility>

#include <lockstep/coop/float_mode.hpp>
#include <lockstep/mesh/regions.hpp>

#include "basis/basis.hpp"
#include "bindings/c/arguments.hpp"
#include "bindings/c/handles.hpp"
#include "bindings/c/sized.hpp"
#include "bindings/c/status.hpp"
#include "comm/collectives.hpp"

using namespace lockstep;
using namespace lockstep::c;

namespace {

void load(lockstep_space** space, const char* mesh, int order, const int* partition,
          int64_t partition_count, const lockstep_space_options* options,
          const lockstep_communicator* ranks, const lockstep_execution* execution) {
  auto& made = cleared("space", space);
  int threads = 0;
  std::span<const int> owners;
  const char* only = nullptr;
  const Communicator all = ranks_of(ranks);
  check_together(all, [&] {
    threads = execution_of(execution).threads;
    owners = array_of("partition", partition, partition_count);
    only = read_sized<lockstep_space_options>("options", options, LOCKSTEP_SPACE_OPTIONS_INIT).only;
    not_null("mesh", mesh);
  });
  const auto from_whole_mesh = [&] {
    Mesh loaded;
    check_together(all, [&] {
      loaded = load_mesh(mesh);
      if (only != nullptr) keep_regions(loaded, only);
    });
    return Space(std::move(loaded), order, all, owners, threads);
  };
  const bool needs_whole = internal::holds_anywhere(all, only != nullptr || !owners.empty());
  const Space loaded = needs_whole ? from_whole_mesh() : load_space(mesh, order, all, {}, threads);
  made =
      new lockstep_space{loaded, threads, loaded.mesh().dimension, lines_of(loaded.mesh().notes)};
}

}  // namespace

lockstep_status lockstep_space_load(lockstep_space** space, const char* mesh, int order,
                                    const int* partition, int64_t partition_count,
                                    const lockstep_communicator* ranks,
                                    const lockstep_execution* execution) {
  return guard(__func__, [&] {
    load(space, mesh, order, partition, partition_count, nullptr, ranks, execution);
  });
}

lockstep_status lockstep_space_load_with(lockstep_space** space, const char* mesh, int order,
                                         const int* partition, int64_t partition_count,
                                         const lockstep_space_options* options,
                                         const lockstep_communicator* ranks,
                                         const lockstep_execution* execution) {
  return guard(__func__, [&] {
    load(space, mesh, order, partition, partition_count, options, ranks, execution);
  });
}

lockstep_status lockstep_space_create(lockstep_space** space, int order, int64_t elements,
                                      const int64_t* numbers, const int64_t* point_ids,
                                      const double* x, const double* y, const double* z,
                                      const lockstep_communicator* ranks,
                                      const lockstep_execution* execution) {
  return guard(__func__, [&] {
    auto& made = cleared("space", space);
    int threads = 0;
    OwnElements own;
    check_together(ranks_of(ranks), [&] {
      threads = execution_of(execution).threads;
      check_order(order);
      const int n = order + 1;
      own.order = order;
      own.numbers = array_of("numbers", numbers, elements);
      const std::int64_t count = elements * n * n * n;
      own.point_ids = array_of("point_ids", point_ids, count);
      own.x = array_of("x", x, count);
      own.y = array_of("y", y, count);
      own.z = array_of("z", z, count);
    });
    made = new lockstep_space{Space(own, ranks_of(ranks), threads), threads};
  });
}

void lockstep_space_destroy(lockstep_space* space) { delete space; }

lockstep_status lockstep_space_get_info(const lockstep_space* space, lockstep_space_info* info) {
  return guard(__func__, [&] {
    const Space& self = not_null("space", space)->space;
    SizedOutput("info", info)
        .write({.size = 0,
                .order = self.order(),
                .dimension = space->dimension,
                .elements = self.element_count(),
                .count = count_of(self),
                .total_elements = self.total_element_count(),
                .total_nodes = self.total_node_count(),
                .volume = self.volume(),
                .notes = space->notes.c_str()});
  });
}

lockstep_status lockstep_space_element_numbers(const lockstep_space* space, int64_t* numbers,
                                               int64_t count) {
  return guard(__func__, [&] {
    const Space& self = not_null("space", space)->space;
    check_count(count, self.element_count());
    std::int64_t element = 0;
    for (int64_t& number : array_of("numbers", numbers, count)) {
      number = self.element_number(element++);
    }
  });
}

lockstep_status lockstep_space_coordinates(const lockstep_space* space, double* x, double* y,
                                           double* z, int64_t count) {
  return guard(__func__, [&] {
    const Space& self = not_null("space", space)->space;
    check_count(count, count_of(self));
    const VectorField axes = arrays_of("x, y or z", x, y, z, count);
    const StrictFloatMode mode;
    const std::int64_t cube = self.points_per_element();
    for (std::int64_t element = 0; element < self.element_count(); ++element) {
      const auto part = [&](int axis) { return axes[axis].subspan(element * cube, cube); };
      element_points(self.mesh(), element, self.reference_points(), part(0), part(1), part(2));
    }
  });
}

lockstep_status lockstep_space_reference_points(const lockstep_space* space, double* points,
                                                double* weights, int64_t count) {
  return guard(__func__, [&] {
    const Space& self = not_null("space", space)->space;
    check_count(count, self.order() + 1);
    std::ranges::copy(self.reference_points(), not_null("points", points));
    std::ranges::copy(self.reference_weights(), not_null("weights", weights));
  });
}

lockstep_status lockstep_space_face_areas(const lockstep_space* space, double* areas,
                                          int64_t face_count, const char* labels) {
  return guard(__func__, [&] {
    const Space& self = not_null("space", space)->space;
    check_count(face_count, face_count_of(self));
    const Field all = array_of("areas", areas, face_count);
    const FacePoints points = self.face_points(not_null("labels", labels));
    const std::int64_t plane = self.points_per_element() / (self.order() + 1);
    std::ranges::fill(all, 0.0);
    for (std::size_t next = 0; next < points.faces.size(); ++next) {
      const auto [element, face] = points.faces[next];
      std::copy_n(&points.areas[next * plane], plane,
                  &all[(std::int64_t{element} * internal::faces_per_element + face) * plane]);
    }
  });
}
