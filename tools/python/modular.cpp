#include <algorithm>

#include <fmt/format.h>
#include <nanobind/stl/optional.h>

#include <portakern/modular.hpp>

#include "tools/python/arrow.hpp"
#include "tools/python/devices.hpp"
#include "tools/python/integers.hpp"
#include "tools/python/module.hpp"

namespace portakern::python {
namespace {

struct Argument {
  nb::handle object;
  const char* name;
};

// Every array has `__index__`, which works only where it has no dimensions.
bool is_one_number(nb::handle object) {
  return PyIndex_Check(object.ptr()) != 0 && nb::getattr(object, "ndim", nb::int_(0)).equal(nb::int_(0));
}

// Single numbers go through Integer, which has signs and no narrow limit. Only an Integer gives an Integer.
template <class Solve>
std::optional<nb::object> solve_one(std::initializer_list<nb::handle> numbers, nb::handle device, const Solve& solve) {
  if (!std::ranges::all_of(numbers, is_one_number)) return std::nullopt;
  const auto* const own = std::ranges::find_if(numbers, [](nb::handle any) { return nb::isinstance<Integer>(any); });
  const Device chosen =
      own != numbers.end() && device.is_none() ? nb::cast<Integer>(*own).device() : device_or_best(device);
  std::vector<Integer> operands;
  for (const nb::handle number : numbers) operands.push_back(integer_of(chosen, number));
  const nb::object result = nb::cast(without_gil([&] { return solve(operands); }));
  return own == numbers.end() && nb::isinstance<Integer>(result) ? nb::int_(result) : result;
}

// A batch's operands: each is one int for all, ints, or rows of little-endian bytes.
class Operands {
 public:
  Operands(Call& call, std::initializer_list<Argument> arguments) : call_(call) {
    for (const Argument& argument : arguments) {
      const bool is_shared = is_one_number(argument.object);
      const bool is_rows = !is_shared && is_array(argument.object) && !is_one_message(argument.object) &&
                           !has_dimensions(argument.object, 1) && !is_column(argument.object);
      all_.push_back(is_rows ? read_rows(argument) : read_ints(argument, is_shared));
      has_rows_ = has_rows_ || is_rows;
      if (is_shared) continue;
      const std::size_t count = all_.back().limbs.size() / (4 * all_.back().width);
      if (count != count_.value_or(count))
        throw BadArgument(
            fmt::format("the count of {} is {}, and that of another operand {}", argument.name, count, *count_));
      count_ = count;
    }
  }

  [[nodiscard]] std::size_t count() const { return count_.value_or(1); }
  [[nodiscard]] std::size_t width(std::size_t index) const { return all_[index].width; }

  [[nodiscard]] auto on(auto side, std::size_t index) const { return numbers_on(side, all_[index]); }

  [[nodiscard]] Result make_results(std::size_t size) const {
    return has_rows_ ? make_rows(call_, count(), size) : Result{call_.allocate(total_size(count(), size)), {}};
  }

  // Rows stay rows. Otherwise `item` makes an object of each result, by its bytes and its place.
  template <class Item>
  [[nodiscard]] nb::object object_of(const Result& results, const Item& item) const {
    if (has_rows_) return results.object;
    nb::list list;
    for (std::size_t i = 0; i < count(); ++i) {
      check_signals();
      const std::size_t size = results.bytes.size() / count();
      list.append(item(Bytes(results.bytes.host).subspan(i * size, size), i));
    }
    return count_ ? nb::object(list) : list[0];
  }

  [[nodiscard]] nb::object ints_of(const Result& results) const {
    return object_of(results, [](Bytes number, std::size_t) { return int_object(number); });
  }

 private:
  struct Operand {
    Input limbs;
    std::size_t width;
  };

  [[nodiscard]] Operand read_rows(const Argument& argument) const {
    if (const std::string type = dtype_of(argument.object); !type.empty() && type.find("uint") == std::string::npos)
      throw BadArgument(
          fmt::format("rows of {} cannot be of {}; give unsigned little-endian limbs", argument.name, type));
    const Input rows = read_input(call_, argument.object, argument.name);
    const std::size_t size = rows.shape.size() != 2 ? 0 : rows.shape[0] == 0 ? 4 : rows.size() / rows.shape[0];
    if (size == 0 || size % 4 != 0 || reinterpret_cast<std::uintptr_t>(rows.host.data()) % 4 != 0)
      throw BadArgument(
          fmt::format("{} must have two dimensions, and in each row whole, aligned 32-bit limbs", argument.name));
    return {rows, size / 4};
  }

  [[nodiscard]] Operand read_ints(const Argument& argument, bool is_shared) const {
    if (!is_shared && (is_one_message(argument.object) || !is_sequence(argument.object)))
      refuse_type(argument.name, argument.object, "an int, a list of them, or an array with a number in each row");
    std::vector<Magnitude> numbers;
    std::size_t width = 1;
    for (const nb::handle item : is_shared ? nb::make_tuple(argument.object) : items_of(argument.object)) {
      check_signals();
      const Magnitude& number = numbers.emplace_back(item);
      const auto place = [&] { return fmt::format("item {} of {}", numbers.size() - 1, argument.name); };
      if (number.is_negative()) throw BadArgument(place() + " is negative; a batch's numbers are 0 or more");
      if (number.limb_count() > max_modular_width)
        throw LimitExceeded(
            fmt::format("{} has over {} bits; give such numbers one at a time", place(), 32 * max_modular_width));
      width = std::max(width, number.limb_count());
    }
    const Output limbs = Call::allocate_on_host(total_size(numbers.size(), 4 * width));
    call_.hold(limbs.host_memory);
    for (std::size_t i = 0; i < numbers.size(); ++i) {
      check_signals();
      numbers[i].write(OnHost::as<std::uint32_t>(limbs.host).subspan(i * width, width));
    }
    return {{limbs.host}, width};
  }

  Call& call_;
  std::vector<Operand> all_;
  std::optional<std::size_t> count_;
  bool has_rows_ = false;
};

nb::object powers(nb::handle bases, nb::handle exponents, nb::handle moduli, bool constant_time, nb::handle device) {
  const auto solve = [](const auto& x) { return powmod(x[0], x[1], x[2]); };
  if (const auto one = constant_time ? std::nullopt : solve_one({bases, exponents, moduli}, device, solve)) return *one;
  Call call(device);
  const Operands x(call, {{bases, "the bases"}, {exponents, "the exponents"}, {moduli, "the moduli"}});
  const Result results = x.make_results(4 * x.width(2));
  call.run([&, &chosen = call.device()](auto side) {
    return powmod(chosen, x.on(side, 0), x.on(side, 1), x.on(side, 2), limbs_on(side, results.bytes),
                  timing_of(constant_time));
  });
  return x.ints_of(results);
}

nb::object products(nb::handle a, nb::handle b, nb::handle moduli, nb::handle device) {
  if (const auto one = solve_one({a, b, moduli}, device, [](const auto& x) { return powmod(x[0] * x[1], 1, x[2]); }))
    return *one;
  Call call(device);
  const Operands x(call, {{a, "a"}, {b, "b"}, {moduli, "the moduli"}});
  const Result results = x.make_results(4 * x.width(2));
  call.run([&, &chosen = call.device()](auto side) {
    return mulmod(chosen, x.on(side, 0), x.on(side, 1), x.on(side, 2), limbs_on(side, results.bytes));
  });
  return x.ints_of(results);
}

nb::object inverses(nb::handle numbers, nb::handle moduli, nb::handle device) {
  if (const auto one = solve_one({numbers, moduli}, device, [](const auto& x) { return invert(x[0], x[1]); }))
    return *one;
  Call call(device);
  const Operands x(call, {{numbers, "the numbers"}, {moduli, "the moduli"}});
  const Result results = x.make_results(4 * x.width(1));
  const Output found = call.allocate(x.count());
  call.run([&, &chosen = call.device()](auto side) {
    return invert(chosen, x.on(side, 0), x.on(side, 1), limbs_on(side, results.bytes), side(found));
  });
  return x.object_of(results,
                     [&](Bytes number, std::size_t i) { return found.host[i] != 0 ? int_object(number) : nb::none(); });
}

nb::object divisors(nb::handle a, nb::handle b, nb::handle device) {
  if (const auto one = solve_one({a, b}, device, [](const auto& x) { return gcd(x[0], x[1]); })) return *one;
  Call call(device);
  const Operands x(call, {{a, "a"}, {b, "b"}});
  const Result results = x.make_results(4 * std::max(x.width(0), x.width(1)));
  call.run([&, &chosen = call.device()](auto side) {
    gcd(chosen, x.on(side, 0), x.on(side, 1), limbs_on(side, results.bytes));
  });
  return x.ints_of(results);
}

nb::object prime_tests(nb::handle numbers, nb::handle device) {
  if (const auto one = solve_one({numbers}, device, [](const auto& x) { return is_probable_prime(x[0]); })) return *one;
  Call call(device);
  const Operands x(call, {{numbers, "the numbers"}});
  const Result results = x.make_results(1);
  call.run([&, &chosen = call.device()](auto side) { is_probable_prime(chosen, x.on(side, 0), side(results.bytes)); });
  return x.object_of(results, [](Bytes passes, std::size_t) { return nb::bool_(passes[0] != 0); });
}

}  // namespace

void bind_modular(nb::module_& module) {
  const auto device = "device"_a = nb::none();
  module.def("powmod", powers, "bases"_a.none(), "exponents"_a.none(), "moduli"_a.none(), nb::kw_only(),
             "constant_time"_a = false, device,
             "Each base to its exponent, modulo its modulus. An operand is a list of ints, or one int for all.");
  module.def("mulmod", products, "a"_a.none(), "b"_a.none(), "moduli"_a.none(), nb::kw_only(), device,
             "Each a times b, modulo its modulus.");
  module.def("invert", inverses, "numbers"_a.none(), "moduli"_a.none(), nb::kw_only(), device,
             "Each number's inverse modulo its modulus, or None if it has none.");
  module.def("gcd", divisors, "a"_a.none(), "b"_a.none(), nb::kw_only(), device,
             "The greatest common divisor of each pair.");
  module.def("is_probable_prime", prime_tests, "numbers"_a.none(), nb::kw_only(), device,
             "Whether each number passes the Baillie-PSW test, which no known composite does.");
}

}  // namespace portakern::python
