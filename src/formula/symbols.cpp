#include "formula/symbols.hpp"

#include <sleef.h>

#include <algorithm>
#include <numbers>

namespace lockstep::formula {
namespace {

template <auto f>
constexpr Step unary{Op::call_unary, 1, 0, 0, [](double a, double) -> double { return f(a); }};
constexpr Step binary(double (*f)(double, double)) { return {Op::call_binary, 2, 0, 0, f}; }
double angle(double y, double x) { return Sleef_cinz_atan2d1_u10purec(y, x); }

// clang-format off
constexpr Symbol all_constants[] = {
    {"e", {.value = std::numbers::e}},              {"pi", {.value = std::numbers::pi}}};

constexpr Symbol all_functions[] = {
    {"abs", {Op::abs, 1}},                          {"acos", unary<Sleef_cinz_acosd1_u10purec>},
    {"acosh", unary<Sleef_cinz_acoshd1_u10purec>},  {"asin", unary<Sleef_cinz_asind1_u10purec>},
    {"asinh", unary<Sleef_cinz_asinhd1_u10purec>},  {"atan", unary<Sleef_cinz_atand1_u10purec>},
    {"atan2", binary(angle)},                       {"atanh", unary<Sleef_cinz_atanhd1_u10purec>},
    {"cbrt", unary<Sleef_cinz_cbrtd1_u10purec>},    {"ceil", {Op::ceil, 1}},
    {"cos", unary<Sleef_cinz_cosd1_u10purec>},      {"cosh", unary<Sleef_cinz_coshd1_u10purec>},
    {"erf", unary<Sleef_cinz_erfd1_u10purec>},      {"exp", unary<Sleef_cinz_expd1_u10purec>},
    {"floor", {Op::floor, 1}},                      {"hypot", {Op::hypot, 2}},
    {"ln", unary<Sleef_cinz_logd1_u10purec>},       {"log", unary<Sleef_cinz_logd1_u10purec>},
    {"log10", unary<Sleef_cinz_log10d1_u10purec>},  {"log2", unary<Sleef_cinz_log2d1_u10purec>},
    {"max", {Op::max, 2}},                          {"min", {Op::min, 2}},
    {"noise", {Op::input, 1}},                      {"pow", binary(power)},
    {"sign", {Op::sign, 1}},                        {"sin", unary<Sleef_cinz_sind1_u10purec>},
    {"sinh", unary<Sleef_cinz_sinhd1_u10purec>},    {"sqrt", {Op::sqrt, 1}},
    {"tan", unary<Sleef_cinz_tand1_u10purec>},      {"tanh", unary<Sleef_cinz_tanhd1_u10purec>}};

constexpr Symbol all_operators[] = {
    {"**", binary(power), exponent},                {"^", binary(power), exponent},
    {"*", {Op::multiply, 2}, product},              {"/", {Op::divide, 2}, product},
    {"+", {Op::add, 2}, sum},                       {"-", {Op::subtract, 2}, sum},
    {"<=", {Op::less_equal, 2}, comparison},        {"<", {Op::less, 2}, comparison},
    {">=", {Op::greater_equal, 2}, comparison},     {">", {Op::greater, 2}, comparison},
    {"==", {Op::equal, 2}, comparison},             {"!=", {Op::not_equal, 2}, comparison},
    {"&&", {Op::both, 2}, conjunction},             {"||", {Op::either, 2}, disjunction},
    {"?", {Op::select, 3}, question}};
// clang-format on

}  // namespace

constinit const std::span<const Symbol> constants = all_constants;
constinit const std::span<const Symbol> functions = all_functions;
constinit const std::span<const Symbol> operators = all_operators;

const Symbol* find(std::span<const Symbol> symbols, std::string_view name) {
  const auto found = std::ranges::find(symbols, name, &Symbol::name);
  return found == symbols.end() ? nullptr : &*found;
}

}  // namespace lockstep::formula
