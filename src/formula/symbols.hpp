// The constants, functions and operators of formulas.
#pragma once

#include <span>
#include <string_view>

#include "formula/program.hpp"

namespace lockstep::formula {

/// How tightly operators bind. A `question` is a '?' that still lacks its ':'.
enum Binding { question, choice, disjunction, conjunction, comparison, sum, product, exponent };

struct Symbol {
  std::string_view name;
  Step step;
  Binding binding = question;
};

extern const std::span<const Symbol> constants;
extern const std::span<const Symbol> functions;
/// Each comes before any that is a prefix of it.
extern const std::span<const Symbol> operators;

/// Null if none has that name.
const Symbol* find(std::span<const Symbol> symbols, std::string_view name);

}  // namespace lockstep::formula
