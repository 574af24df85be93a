#pragma once

#include <memory>
#include <optional>
#include <span>
#include <string>

namespace lockstep {

/// A function of x, y and z that gives the same bits on every machine. docs/formulas.md has the
/// syntax. Copies are cheap.
class Formula {
 public:
  /// Throws an InputError that points at the mistake.
  explicit Formula(std::string text);
  Formula(double constant);

  const std::string& text() const { return text_; }

  /// The value, if the formula mentions none of x, y and z.
  std::optional<double> constant() const { return constant_; }

  /// Fills all of `out` from the first `out.size()` points. Many threads may call this at once.
  /// Outside a function's domain the result is NaN or infinite.
  void evaluate(std::span<const double> x, std::span<const double> y, std::span<const double> z,
                std::span<double> out) const;

 private:
  class ParserPool;

  std::string text_;
  std::optional<double> constant_;
  std::shared_ptr<ParserPool> parsers_;
};

}  // namespace lockstep
