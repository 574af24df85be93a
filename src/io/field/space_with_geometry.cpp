// Each rank takes a field file's coordinates for its own elements.
#include <lockstep/agreement.hpp>
#include <lockstep/coop/float_mode.hpp>
#include <lockstep/field_file.hpp>
#include <lockstep/mesh/survey.hpp>

#include "comm/collectives.hpp"
#include "comm/failure.hpp"
#include "io/field/geometry.hpp"
#include "io/field/numbering.hpp"
#include "io/field/on_mesh.hpp"
#include "io/field/same_file.hpp"
#include "space/space_data.hpp"

namespace lockstep {

using namespace internal;

namespace {

struct PlacedCorners {
  std::int64_t place;
  std::array<Point, 8> corners;
};

void check_joined_on_first_rank(const FieldFile& file, Mesh whole, const Domain& domain) {
  const Communicator& ranks = domain.connectivity.ranks;
  std::vector<PlacedCorners> own(domain.mesh.element_count());
  for (std::size_t element = 0; element < own.size(); ++element) {
    own[element] = {domain.connectivity.numbers[element], domain.mesh.corners[element]};
  }
  for (const PlacedCorners& moved : gather(ranks, own)) whole.corners[moved.place] = moved.corners;
  together(ranks, [&] {
    if (ranks.rank() == 0) field::check_joined(file, whole);
  });
}

/// The numbering of this rank's elements, by their places if the file has their coordinates so.
field::Numbering numbering_for(const FieldFile& file, const Mesh& whole, const Domain& domain) {
  field::Numbering numbering = field::Numbering::of(whole);
  field::Elements ids = numbering.places = domain.connectivity.numbers;
  for (std::int64_t& id : ids) id = numbering.ids[id];
  const auto check_places = [&] {
    together(domain.connectivity.ranks,
             [&] { field::check_coordinates(file, domain.mesh, numbering.places); });
  };
  const bool is_by_place = numbering.may_be_by_place(file) && field::succeeds(check_places);
  numbering.ids = is_by_place ? numbering.places : ids;
  return numbering;
}

/// Null if some element needs a repair, which takes the whole mesh.
std::shared_ptr<Domain> moved_domain(const Mesh& mesh, const FieldFile& file,
                                     const Communicator& ranks, std::span<const int> partition) {
  auto domain = std::make_shared<Domain>(domain_of(mesh, ranks, partition));
  bool inverted = false;
  numbering_for(file, mesh, *domain).first_accepted(file, [&](const field::Elements& elements) {
    together(ranks, [&] {
      field::take_coordinates(file, domain->mesh, elements);
      inverted = survey_mesh(domain->mesh, file.order()).worst.scaled_jacobian <= 0;
    });
    inverted = holds_anywhere(ranks, inverted);
    if (!inverted) check_joined_on_first_rank(file, mesh, *domain);
  });
  if (inverted) return nullptr;
  domain->mesh.name = field::name_with_geometry(mesh, file);
  return domain;
}

}  // namespace

Space space_with_geometry(Mesh mesh, const FieldFile& file, int order, const Communicator& ranks,
                          std::span<const int> partition, int threads) {
  const StrictFloatMode mode;
  std::shared_ptr<const Space::Data> data;
  collectively(ranks, [&] {
    check_same(ranks, {{"the order", order}});
    field::check_same_file(ranks, file);
    together(ranks, [&] {
      check_order(order);
      field::check_counts(file, mesh, mesh.element_count());
    });
    auto domain = moved_domain(mesh, file, ranks, partition);
    if (!domain) {
      together(ranks, [&] { set_geometry(mesh, file); });
      domain = std::make_shared<Domain>(domain_of(mesh, ranks, partition));
    }
    domain->mesh.notes = mesh.notes;
    mesh = {};
    data = std::make_shared<Space::Data>(domain, order, threads_of_rank(ranks, threads));
  });
  return Space(data);
}

}  // namespace lockstep
