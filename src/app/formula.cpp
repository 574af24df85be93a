#include <fmt/core.h>

#include <algorithm>
#include <mutex>
#include <vector>

#include <lockstep/coop/float_mode.hpp>
#include <lockstep/error.hpp>
#include <lockstep/formula.hpp>

#include "app/formula_parser.hpp"
#include "app/formula_syntax.hpp"

namespace lockstep {

/// A parser holds the state of an evaluation, so each running call borrows one of its own.
class Formula::ParserPool {
 public:
  explicit ParserPool(std::string expression) : expression_(std::move(expression)) {}

  std::unique_ptr<FormulaParser> borrow() {
    const std::scoped_lock lock(mutex_);
    if (idle_.empty()) {
      idle_.push_back(std::make_unique<FormulaParser>());
      idle_.back()->SetExpr(expression_);
    }
    auto parser = std::move(idle_.back());
    idle_.pop_back();
    return parser;
  }

  void give_back(std::unique_ptr<FormulaParser> parser) {
    const std::scoped_lock lock(mutex_);
    idle_.push_back(std::move(parser));
  }

 private:
  std::string expression_;
  std::mutex mutex_;
  std::vector<std::unique_ptr<FormulaParser>> idle_;
};

Formula::Formula(std::string text) : text_(std::move(text)) {
  const StrictFloatMode mode;
  try {
    FormulaParser parser;
    CheckedFormula checked = check_formula(text_, parser);
    parser.SetExpr(checked.text);
    const double value = parser.value_at(0, 0, 0);  // muparser parses on first use.
    if (checked.has_variables) {
      parsers_ = std::make_shared<ParserPool>(std::move(checked.text));
    } else {
      constant_ = value;
    }
  } catch (const mu::ParserError& error) {
    throw InputError(fmt::format("bad formula: {}\n  {}", error.GetMsg(), text_));
  }
}

Formula::Formula(double constant) : text_(fmt::format("{}", constant)), constant_(constant) {}

void Formula::evaluate(std::span<const double> x, std::span<const double> y,
                       std::span<const double> z, std::span<double> out) const {
  const StrictFloatMode mode;
  if (constant_) {
    std::ranges::fill(out, *constant_);
    return;
  }
  if (std::min({x.size(), y.size(), z.size()}) < out.size()) {
    throw InputError("Formula::evaluate: there are fewer points than results");
  }
  auto parser = parsers_->borrow();
  for (std::size_t i = 0; i < out.size(); ++i) out[i] = parser->value_at(x[i], y[i], z[i]);
  parsers_->give_back(std::move(parser));
}

}  // namespace lockstep
