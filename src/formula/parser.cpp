#include "formula/parser.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>
#include <functional>
#include <string_view>

#include <lockstep/error.hpp>

#include "formula/symbols.hpp"

namespace lockstep::formula {
namespace {

constexpr std::size_t max_length = 4000;
constexpr std::size_t max_depth = 100;
constexpr std::size_t max_steps = 20000;

std::string list_names(const auto& items, const auto& name_of) {
  std::string list;
  for (const auto& item : items) (list += list.empty() ? "" : ", ") += std::invoke(name_of, item);
  return list;
}

bool is_digit(char letter) { return letter >= '0' && letter <= '9'; }

/// The name at the start of `text`, which may be empty.
std::string_view leading_name(std::string_view text) {
  constexpr auto letters = "0123456789_abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ";
  return text.empty() || is_digit(text[0]) ? "" : text.substr(0, text.find_first_not_of(letters));
}

/// What a formula and the parameters in it share.
struct Scope {
  const std::set<std::string>& names;
  const Parameters& parameters;
  Parsed parsed = {};
  std::map<std::string, Steps> expanded = {};
  std::vector<std::string> expanding = {};

  Step input(const std::string& name) {
    std::vector<std::string>& variables = parsed.variables;
    const int index = std::ranges::find(variables, name) - variables.begin();
    if (index == std::ssize(variables)) variables.push_back(name);
    return {.op = Op::input, .index = index};
  }

  const Steps& expand(const std::string& name);
};

std::optional<double> constant_of(const Steps& steps) {
  if (std::ranges::count(steps, Op::input, &Step::op) > 0) return std::nullopt;
  return Program(steps).code.front().value;
}

/// Reads values and operators in turn. An operator waits until one that binds no tighter follows,
/// so nothing recurses.
class Parser {
 public:
  Parser(std::string text, Scope& scope) : text_(std::move(text)), scope_(scope) {
    std::ranges::replace_if(text_, [](unsigned char c) { return c < ' '; }, ' ');
  }

  Steps parse() {
    if (text_.size() > max_length) {
      fail(max_length, fmt::format("a formula may have at most {} characters", max_length));
    }
    while (true) {
      read_value();
      while (take(")")) close_group();
      if (position_ == text_.size()) break;
      read_operator();
    }
    if (groups_.size() > 1) fail(groups_.back().opening, "this '(' is never closed");
    end_argument();
    return std::move(steps_);
  }

 private:
  struct Waiting {
    Step step;
    Binding binding;
    std::size_t place;
  };

  /// The whole formula, or what follows an open parenthesis.
  struct Group {
    std::size_t opening = 0;
    const Symbol* function = nullptr;
    std::size_t first_step = 0;
    int arguments = 0;
    std::vector<Waiting> waiting = {};

    bool takes_any_number() const {
      return function && (function->step.op == Op::min || function->step.op == Op::max);
    }
  };

  /// Reads signs and opening parentheses, and then a number, constant or variable.
  void read_value() {
    while (true) {
      bool negative = false;
      while (take("-") || take("+")) negative ^= text_[position_ - 1] == '-';
      if (negative) groups_.back().waiting.push_back({{Op::negate, 1}, product, position_});
      if (is_digit(text_[position_]) || text_[position_] == '.') return read_number();
      const std::string_view name = leading_name(rest());
      const Symbol* function = find(functions, name);
      if (!name.empty() && !function) return read_name(std::string(name));
      position_ += name.size();
      if (!take("(")) {
        fail(position_, function ? fmt::format("'(' is needed after {}", name)
                                 : "a number, a name or '(' is needed here");
      }
      if (groups_.size() > max_depth) {
        fail(position_ - 1, fmt::format("parentheses may nest at most {} deep", max_depth));
      }
      groups_.push_back({position_ - 1, function, steps_.size()});
    }
  }

  void read_number() {
    double& value = steps_.emplace_back().value;
    const auto read = std::from_chars(&text_[position_], text_.data() + text_.size(), value);
    if (read.ec != std::errc{}) fail(position_, "this is not a number that a double can hold");
    position_ = read.ptr - text_.data();
  }

  void read_name(const std::string& name) {
    if (const Symbol* constant = find(constants, name)) {
      steps_.push_back(constant->step);
    } else if (scope_.names.contains(name)) {
      steps_.push_back(scope_.input(name));
    } else if (scope_.parameters.contains(name)) {
      const Steps& steps = scope_.expand(name);
      if (steps_.size() + steps.size() > max_steps) {
        fail(position_, fmt::format("its parameters make it longer than {} steps", max_steps));
      }
      steps_.insert(steps_.end(), steps.begin(), steps.end());
    } else {
      std::set<std::string> known = scope_.names;
      for (const auto& [parameter, value] : scope_.parameters) known.insert(parameter);
      fail(position_, fmt::format("unknown name '{}'", name),
           fmt::format("\nknown names: {}, {}\nknown functions: {}",
                       list_names(known, std::identity{}), list_names(constants, &Symbol::name),
                       list_names(functions, &Symbol::name)));
    }
    position_ += name.size();
  }

  void read_operator() {
    const std::size_t start = position_;
    std::vector<Waiting>& waiting = groups_.back().waiting;
    if (take(",")) {
      if (!groups_.back().function) fail(start, "a comma only separates a function's arguments");
      return end_argument();
    }
    if (take(":")) {
      if (!emit_tighter_than(question)) fail(start, "this ':' has no '?'");
      waiting.back().binding = choice;
      return;
    }
    for (const auto& [name, step, binding] : operators) {
      if (!take(name)) continue;
      // Powers and choices group from the right, and all others from the left.
      if (emit_tighter_than(std::max(binding, choice)) && waiting.back().binding == binding) {
        if (binding == comparison) fail(start, "comparisons cannot be chained; join them with &&");
        if (binding != exponent && binding != question) emit_tighter_than(binding - 1);
      }
      return waiting.push_back({step, binding, start});
    }
    fail(start, "an operator such as * or + is needed here");
  }

  /// Returns whether any operator still waits.
  bool emit_tighter_than(int binding) {
    std::vector<Waiting>& waiting = groups_.back().waiting;
    for (; !waiting.empty() && waiting.back().binding > binding; waiting.pop_back()) {
      steps_.push_back(waiting.back().step);
    }
    return !waiting.empty();
  }

  void end_argument() {
    Group& group = groups_.back();
    if (emit_tighter_than(question)) fail(group.waiting.back().place, "this '?' has no ':'");
    if (++group.arguments > 1 && group.takes_any_number()) steps_.push_back(group.function->step);
  }

  void close_group() {
    if (groups_.size() == 1) fail(position_ - 1, "this ')' has no '('");
    end_argument();
    if (const Group& group = groups_.back(); group.function && !group.takes_any_number()) {
      if (const int wanted = group.function->step.operands; group.arguments != wanted) {
        fail(group.opening, fmt::format("{} takes {} argument{}, not {}", group.function->name,
                                        wanted, wanted == 1 ? "" : "s", group.arguments));
      }
      steps_.push_back(group.function->step.op == Op::input ? take_noise(group)
                                                            : group.function->step);
    }
    groups_.pop_back();
  }

  /// Replaces the argument by an input of its own.
  Step take_noise(const Group& group) {
    const auto k = constant_of({steps_.begin() + group.first_step, steps_.end()});
    if (!k || !(std::abs(*k) < 0x1p53) || *k != std::floor(*k)) {
      fail(group.opening, "noise takes a whole number that is the same everywhere");
    }
    steps_.resize(group.first_step);
    return scope_.input(fmt::format("noise({})", static_cast<std::int64_t>(*k)));
  }

  std::string_view rest() const { return std::string_view(text_).substr(position_); }

  /// Skips blanks, and then `token` if it comes next.
  bool take(std::string_view token) {
    while (text_[position_] == ' ') ++position_;
    const bool found = rest().starts_with(token);
    if (found) position_ += token.size();
    return found;
  }

  /// Of a long formula, only the part around `place` is shown.
  [[noreturn]] void fail(std::size_t place, std::string_view problem,
                         std::string_view help = "") const {
    constexpr std::size_t context = 60;
    const std::size_t first = place > context ? place - context : 0;
    const std::string_view before = first > 0 ? "..." : "";
    const std::string_view after = place + context < text_.size() ? "..." : "";
    throw InputError(fmt::format("bad formula: {}\n  {}{}{}\n  {}^{}", problem, before,
                                 text_.substr(first, place + context - first), after,
                                 std::string(before.size() + place - first, ' '), help));
  }

  std::string text_;
  Scope& scope_;
  std::size_t position_ = 0;
  std::vector<Group> groups_ = std::vector<Group>(1);
  Steps steps_;
};

/// An error that has its place already.
struct PlacedError : InputError {
  using InputError::InputError;
};

[[noreturn]] void refuse(const std::string& name, const Parameter& parameter,
                         std::string_view why) {
  const std::string place = parameter.origin.empty() ? "the parameter " + name : parameter.origin;
  throw PlacedError(fmt::format("{}: {}", place, why));
}

const Steps& Scope::expand(const std::string& name) {
  if (const auto found = expanded.find(name); found != expanded.end()) return found->second;
  const Parameter& parameter = parameters.at(name);
  if (const auto first = std::ranges::find(expanding, name); first != expanding.end()) {
    std::string chain;
    for (const std::string& link : std::span(first, expanding.end())) chain += link + " -> ";
    refuse(name, parameter, fmt::format("it refers to itself: {}{}", chain, name));
  }
  if (expanding.size() == max_depth) {
    refuse(name, parameter, fmt::format("parameters may nest at most {} deep", max_depth));
  }
  expanding.push_back(name);
  Steps steps;
  try {
    steps = Parser(parameter.formula, *this).parse();
  } catch (const PlacedError&) {
    throw;
  } catch (const InputError& error) {
    refuse(name, parameter, error.what());
  }
  expanding.pop_back();
  parsed.parameters.push_back(name);
  if (const auto constant = constant_of(steps)) steps = {{.value = *constant}};
  return expanded[name] = std::move(steps);
}

bool is_free_name(const std::string& name) {
  return !name.empty() && leading_name(name) == name && !find(constants, name);
}

}  // namespace

Parsed parse(const std::string& text, const std::set<std::string>& names,
             const Parameters& parameters) {
  for (const std::string& name : names) {
    if (is_free_name(name)) continue;
    throw InputError(
        fmt::format("bad formula: a variable cannot be called '{}'\n  {}", name, text));
  }
  for (const auto& [name, parameter] : parameters) {
    if (leading_name(name) != name || name.empty()) {
      refuse(name, parameter, "a name has letters, digits and _, and starts with no digit");
    }
    if (!is_free_name(name) || find(functions, name) || names.contains(name)) {
      refuse(name, parameter, "formulas have this name already; choose another");
    }
  }
  Scope scope{names, parameters};
  scope.parsed.steps = Parser(text, scope).parse();
  return std::move(scope.parsed);
}

}  // namespace lockstep::formula
