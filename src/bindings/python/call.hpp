// One call from Python on arrays: checks them, packs those that C++ cannot use where they are, and
// keeps the work in the order of their libraries' streams.
#pragma once

#include <optional>
#include <utility>
#include <vector>

#include <boost/container/static_vector.hpp>

#include "bindings/python/array.hpp"

namespace lockstep::python {

/// `real` is float32 or float64.
enum class Accepted { float64, real, any_float, integer, any_number };

class Call {
 public:
  Call(std::string_view function, Accepted accepted) : function_(function), accepted_(accepted) {}

  // The arrays that are returned live as long as the call.
  // The first array settles the type and device of all, and the library of the results.
  const Array& input(std::string_view name, nb::handle object);
  /// One that need not have the first one's type.
  const Array& input(std::string_view name, nb::handle object, Accepted accepted);
  const Array& writable(std::string_view name, nb::handle object, std::optional<Type> type = {});
  /// Takes `out` if it has this shape, or makes an array if it is None.
  const Array& output(nb::handle out, const Sizes& shape, std::optional<Type> type = {});

  void require_shape(const Array& array, const Sizes& shape) const;
  [[noreturn]] void refuse(const std::string& problem) const;
  [[noreturn]] void refuse_type(const std::string& problem) const;

  /// What C++ should read for `array`: the array itself if its layout suits, else a row-major copy.
  const Array& to_read(const Array& array, bool layout_suits);
  /// What C++ should write: `array`, or a stand-in that `run` copies back if the layout does not
  /// suit or if it overlaps what is read. So ask for all inputs first.
  const Array& to_write(const Array& array, bool layout_suits);
  /// The same for an array that is read as well.
  const Array& to_update(const Array& array);
  // They take only arrays that this call returned.
  const Array& to_read(Array&& array, bool layout_suits) = delete;
  const Array& to_write(Array&& array, bool layout_suits) = delete;

  std::string_view function() const { return function_; }
  Device device() const { return first().device; }
  array::AnySide side(int threads) const {
    return device() == host ? array::AnySide(OnHost{threads}) : array::AnySide(on_device);
  }
  /// That of the first array's library, unless `use_stream` has named another.
  Stream stream() const { return stream_; }
  void use_stream(Stream stream) { stream_ = stream; }

  /// Calls `work(ReleasedGil&)`, which must enqueue any work for a GPU on `stream()`.
  template <class Work>
  void run(const Work& work) {
    {
      ReleasedGil released;
      for (const auto& [library, other] : streams_) order_after(stream_, other);
      work(released);
      for (const auto& [library, other] : streams_) order_after(other, stream_);
    }
    finish();
  }

 private:
  void check_type(const Array& array, Accepted accepted) const;
  void note_stream(const Array& array);
  const Array& allocate_like(const Array& like, const Sizes& shape, Type type);
  const Array& first() const { return arrays_.front(); }
  void finish() const;

  std::string_view function_;
  Accepted accepted_;
  /// At most 15 arguments, and a copy of each.
  boost::container::static_vector<Array, 30> arrays_;
  std::optional<detail::CurrentGpu> current_;
  Stream stream_ = nullptr;
  Few<std::pair<const Library*, Stream>> streams_;
  Few<std::span<const std::byte>> read_;
  Few<const std::byte*> written_;
  /// Each after the array it stands for.
  std::vector<std::pair<const Array*, const Array*>> stand_ins_;
  bool has_unknown_stream_ = false;
};

/// What a call returns: `out` if there is one. NumPy has scalars for results of no dimensions.
nb::object result_of(nb::handle out, const Array& made);

}  // namespace lockstep::python
