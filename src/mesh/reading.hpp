// What the readers of all formats have in common.
#pragma once

#include <array>
#include <cmath>
#include <cstdint>
#include <filesystem>
#include <functional>
#include <string>
#include <string_view>

#include "mesh/scan.hpp"

namespace lockstep {

/// The files go round the bottom face and then round the top one; this gives our corner numbers.
inline constexpr std::array<std::uint8_t, 8> corner_from_file{0, 1, 3, 2, 4, 5, 7, 6};

/// The limit keeps volumes finite.
inline bool is_usable_coordinate(double value) { return std::abs(value) <= 1e100; }

/// The end of a sentence about a value that is not usable.
std::string bad_coordinate(double value);

/// Keeps control characters and broken UTF-8 out of labels and messages.
std::string printable(std::string_view text);

/// Turns quadrilaterals, which are in corners 0 to 3, into one periodic layer from z = 0 to 1.
/// Vertex v, if there are ids, becomes 2 v below and 2 v + 1 above.
void make_layer(Mesh& mesh);

/// Whether the periodic links that a file gives are used.
enum class FileLinks : std::uint8_t { kept, dropped };

// What `read_re2`, `read_rea`, `read_nmsh` and `read_gmsh` call.
Mesh mesh_from_re2(const std::filesystem::path& path, FileLinks links, const MeshPart& part = {});
Mesh mesh_from_rea(const std::filesystem::path& path, FileLinks links);
Mesh mesh_from_nmsh(const std::filesystem::path& path, FileLinks links, const MeshPart& part = {});
Mesh mesh_from_gmsh(const std::filesystem::path& path, FileLinks links);

/// Tells the user of labelled faces between two elements, which `all` leaves out. Each is given
/// once.
void note_inner_labels(Mesh& mesh, const std::vector<ElementFace>& faces);

/// Calls `make` in the library's floating-point mode, and refuses a mesh that memory cannot hold.
Mesh make_mesh(const std::string& name, const std::function<Mesh()>& make);

}  // namespace lockstep
