// All that differs between NumPy, CuPy and PyTorch. Each goes by its quickest route, because a call
// may cost only microseconds more than in C++.
#pragma once

#include <array>
#include <functional>
#include <memory>

#include "bindings/python/array.hpp"

namespace lockstep::python {

/// Made when its first array comes, and never destroyed, as the interpreter ends before statics do.
class Library {
 public:
  virtual ~Library() = default;

  /// Fills in all but the array's object and library. Throws TypeError with the bare cause.
  virtual void describe(Array& array) const = 0;

  /// Makes and describes the object of a blank array: row-major, on the device of `like`, and
  /// with no values yet. That device is the current one.
  virtual void allocate(Array& array, const Array& like, const Sizes& shape, Type type) const = 0;

  /// Where the library now puts its work.
  virtual Stream current_stream(Device gpu) const = 0;

  /// The type of its sums, or None if they are arrays of no dimensions.
  virtual nb::handle scalar_type(Type /*type*/) const { return nb::none(); }

  /// Whether its sums of unsigned integers are unsigned.
  virtual bool sums_unsigned() const { return true; }
};

/// A library's objects for the types, each looked up when it is first needed: NumPy knows bfloat16
/// only once ml_dtypes is imported.
class TypeObjects {
 public:
  explicit TypeObjects(std::function<nb::object(const char* name)> look_up)
      : look_up_(std::move(look_up)) {}

  nb::handle operator[](Type type) const {
    nb::object& object = objects_[static_cast<int>(type)];
    if (!object) object = look_up_(name_of(type));
    return object;
  }

 private:
  std::function<nb::object(const char*)> look_up_;
  mutable std::array<nb::object, static_cast<int>(Type::float64) + 1> objects_;
};

std::unique_ptr<Library> make_numpy(nb::handle module);
std::unique_ptr<Library> make_cupy(nb::handle module);
std::unique_ptr<Library> make_torch(nb::handle module);

/// Fills a blank array. One of another library counts as NumPy's or CuPy's view of it. For anything
/// else this throws TypeError, in whose message the object is `name` of `function`.
void view(Array& array, nb::handle object, std::string_view function, std::string_view name);

/// Enqueues the copy on the library's current stream, which also orders the reuse of its memory.
void assign(const Array& target, const Array& source);

}  // namespace lockstep::python
