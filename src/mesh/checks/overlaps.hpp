#pragma once

#include <span>

#include <lockstep/mesh/mesh.hpp>

namespace lockstep {

/// Throws InputError where an outer face lies inside another element. The two would otherwise be
/// solved as bodies that do not touch.
void refuse_overlaps(const Mesh& mesh, std::span<const ElementFace> boundary);

/// The fraction of an element's thickness by which it may overlap another: a hundredth, or more in
/// a layer so thin that single precision blurs it.
double allowed_overlap(const Mesh& mesh, std::int64_t element);

}  // namespace lockstep
