// Apart from numbering.cpp, which the fuzzers link without the layer of ranks.
#include "comm/collectives.hpp"
#include "io/field/numbering.hpp"
#include "mesh/nek/element_ids.hpp"
#include "space/space_data.hpp"

namespace lockstep::field {

Numbering Numbering::of(const Space& space) {
  using internal::holds_anywhere;
  const Communicator& ranks = space.ranks();
  const Elements places = space.data().domain->places_in_order();
  Elements ids = nmsh_tags(space.mesh());
  if (holds_anywhere(ranks, ids.size() != places.size())) return {places, places};
  for (std::int64_t& id : ids) --id;
  // They count only if they are the places in some order. With a repeat they add up to less.
  std::int64_t excess = 0;
  for (std::size_t k = 0; k < ids.size(); ++k) excess += ids[k] - places[k];
  internal::all_reduce(ranks, {&excess, 1}, internal::Reduction::sum);
  const Elements lower = internal::sums_before(ranks, ids, Elements(ids.size(), 1));
  if (holds_anywhere(ranks, lower != ids) || excess != 0) return {places, places};
  return {ids, places, !holds_anywhere(ranks, ids != places)};
}

}  // namespace lockstep::field
