#include "lib/integer/multiply.hpp"

#include <utility>

#include "host/arithmetic.hpp"
#include "host/region.hpp"
#include "host/runtime.hpp"
#include "kernels/integer.hpp"
#include "lib/recipes.hpp"
#include "lib/source.hpp"

namespace portakern {
namespace detail {
namespace {

// With less memory than this takes, cutting a product up further would make it quadratic.
constexpr std::size_t fewest_affordable_points = 1 << 14;
// A product may have this many columns more than its transform has points. Those and the first few are short sums. So
// the guard limbs of a number of a round size do not cost a transform that is a quarter longer.
constexpr std::size_t most_wrapped_columns = 16;

std::size_t columns_of(const Products& job) { return job.a.limbs + job.b.limbs - 1; }

// Each operand must fit by itself.
TransformShape shape_for(const Products& job) {
  return TransformShape::for_columns(
      std::max({columns_of(job), job.a.limbs + most_wrapped_columns, job.b.limbs + most_wrapped_columns}) -
      most_wrapped_columns);
}

// Without residues, the columns are worked out by schoolbook.
void sum_columns(const Program& program, const Products& job, const Residues& residues) {
  const std::size_t wrapped =
      residues.points == 0 ? 0 : std::max<std::size_t>(columns_of(job), residues.points) - residues.points;
  core::ProductPlan plan{job.a.numbers(),
                         job.b.numbers(),
                         job.addend.numbers(),
                         static_cast<std::uint32_t>(job.addend_skip),
                         static_cast<std::uint32_t>(job.stride),
                         residues.points,
                         static_cast<std::uint32_t>(wrapped),
                         residues.plane,
                         {}};
  std::ranges::copy(residues.garner, std::begin(plan.garner));
  const SegmentedSum sum(program.device(), job.out);
  const double column_operations = residues.points == 0 ? 4.0 * static_cast<double>(job.b.limbs) : 50;
  program.launch(sum.grid(30 + column_operations), kernels::product_segments{.plan = plan,
                                                                             .a = job.a.view,
                                                                             .b = job.b.view,
                                                                             .addend = job.addend.view,
                                                                             .work = residues.work,
                                                                             .segment_limbs = sum.segment_limbs,
                                                                             .summaries = sum.summaries,
                                                                             .count = sum.count,
                                                                             .out = job.out});
  sum.apply_carries(Program(program.device(), limbs_recipe()));
}

class Multiplier {
 public:
  Multiplier(const Device& device, const Thresholds& thresholds) : device_(device), thresholds_(thresholds) {}

  void run(Products job) const {
    if (job.out.empty()) return;
    const std::size_t count = divide_up(count_of(job.out), job.stride);
    for (Batch* operand : {&job.a, &job.b}) {
      operand->limbs =
          std::min({operand->limbs, operand->view.size(), job.stride, job.out.size()});  // Higher limbs cannot matter.
    }
    if (job.a.limbs < job.b.limbs) std::swap(job.a, job.b);
    if (job.b.limbs <= thresholds_.schoolbook_limbs) return sum_columns(Program(device_, product_recipe()), job, {});
    if (job.a.stride == 0 && count > 1) std::swap(job.a, job.b);  // Only b is transformed once for all.

    const auto shape = shape_for(job);
    const std::size_t most_points = affordable_points();
    const std::size_t at_once =
        std::max<std::size_t>(std::min(most_points, thresholds_.most_batch_points) / shape.points(), 1);
    if (count > at_once) return in_slices(job, divide_up(count, divide_up(count, at_once)));
    if (count == 1 && job.a.limbs >= 4 * chunk_points(job.b.limbs)) return in_chunks(job);
    if (shape.points() > most_points) return in_pieces(job, most_points);
    sum_columns(Program(device_, product_recipe()), job,
                convolve(device_, job.a, job.b, count, shape, thresholds_.pass_levels));
  }

  [[nodiscard]] std::size_t affordable_points() const {
    const std::size_t points = std::min(device_.runtime().memory_available() / memory_per_point,
                                        device_.info().largest_buffer / (work_bytes_per_point + 1));
    return std::min(std::max(points, fewest_affordable_points), thresholds_.most_points);
  }

 private:
  [[nodiscard]] std::size_t chunk_points(std::size_t short_limbs) const {
    return TransformShape::for_columns(std::max(thresholds_.fewest_chunk_points, 6 * short_limbs)).points();
  }

  void in_slices(const Products& job, std::size_t slice) const {
    for (std::size_t first = 0; first * job.stride < job.out.size(); first += slice) {
      const Result rest = job.out.subview(first * job.stride);
      run({job.a.from(first), job.b.from(first), rest.first(std::min(rest.size(), slice * job.stride)), job.stride,
           job.addend.from(first), job.addend_skip});
    }
  }

  // A far longer operand is a batch of chunks, whose transforms are shallow. The products of every second chunk do not
  // overlap, so two batches and their sum make the result.
  void in_chunks(const Products& job) const {
    const std::size_t limbs = (chunk_points(job.b.limbs) - job.b.limbs) / 2 * 2;
    const Batch chunks{job.a.front(), limbs, limbs};
    const Batch factor = Batch::single(job.b.front());
    run({chunks.even(), factor, job.out, 2 * limbs});
    add_products(chunks.odd(), factor, 2 * limbs, job.out.size() - limbs, job.out.subview(limbs));
    add_addend(job);
  }

  // Both operands are cut until a pair of pieces fits one transform.
  void in_pieces(const Products& job, std::size_t most_points) const {
    const Operand a = job.a.front();
    const Operand b = job.b.front();
    std::size_t a_piece = a.size();
    std::size_t b_piece = b.size();
    while (TransformShape::for_columns(a_piece + b_piece - 1).points() > most_points) {
      std::size_t& longer = a_piece >= b_piece ? a_piece : b_piece;
      longer = divide_up(longer, 2);
    }
    device_.zero(job.out);
    for (std::size_t i = 0; i < a.size(); i += a_piece) {
      for (std::size_t j = 0; j < b.size() && i + j < job.out.size(); j += b_piece) {
        const std::size_t limbs = std::min(a_piece + b_piece, job.out.size() - i - j);
        add_products({a.subview(i), a_piece, 0}, {b.subview(j), b_piece, 0}, limbs, limbs, job.out.subview(i + j));
      }
    }
    add_addend(job);
  }

  void add_products(const Batch& a, const Batch& b, std::size_t stride, std::size_t limbs, const Result& sum) const {
    const auto term = device_.allocate<std::uint32_t>(limbs);
    run({a, b, term, stride});
    limbs::add(device_, sum, term, sum);
  }

  void add_addend(const Products& job) const {
    if (job.addend.view.empty() || job.addend_skip >= job.out.size()) return;
    const Result upper = job.out.subview(job.addend_skip);
    limbs::add(device_, upper, job.addend.front(), upper);
  }

  const Device& device_;
  const Thresholds& thresholds_;
};

// (2^256 - 1)(2^64 - 1) + 2^32 is 2^320 - 2^256 - 2^64 + 2^32 + 1.
bool product_gives_known_answer(const Program& program) {
  const Device& device = program.device();
  const auto words = device.upload(std::vector<std::uint32_t>{1, ~0U, ~0U, ~0U, ~0U, ~0U, ~0U, ~0U, ~0U});
  const auto out = device.allocate<std::uint32_t>(10);
  sum_columns(program,
              {Batch::single(words.subview(1)), Batch::single(words.subview(7)), out, out.size(),
               Batch::single(words.first(1)), 1},
              {});
  return device.download(out) == std::vector<std::uint32_t>{1, 1, ~0U, ~0U, ~0U, ~0U, ~0U, ~0U, ~1U, ~0U};
}

}  // namespace

Recipe product_recipe() { return {"product", source_of("cl/integer/product.cl"), product_gives_known_answer}; }

// Other programs may hold memory that the budget counts as free. No input has been overwritten, so the product can
// start again with shorter transforms.
void multiply(const Device& device, const Products& products, const Thresholds& thresholds) {
  const Multiplier multiplier(device, thresholds);
  try {
    multiplier.run(products);
  } catch (const OutOfMemory&) {
    Thresholds modest = thresholds;
    modest.most_points = std::min(multiplier.affordable_points(), 4 * products.out.size()) / 2;
    if (modest.most_points < fewest_affordable_points) throw;
    multiply(device, products, modest);
  }
}

Result product(const Device& device, const Operand& a, const Operand& b, std::size_t limbs, const Operand& addend,
               std::size_t addend_skip) {
  Result out = device.allocate<std::uint32_t>(limbs);
  multiply(device, {Batch::single(a), Batch::single(b), out, limbs, Batch::single(addend), addend_skip});
  return out;
}

Batch products(const Device& device, const Batch& a, const Batch& b, std::size_t count, std::size_t limbs,
               const Batch& addend, std::size_t addend_skip) {
  const std::size_t stride = round_up(limbs, 4);
  const Result out = device.allocate<std::uint32_t>(count * stride);
  multiply(device, {a, b, out, stride, addend, addend_skip});
  return {out, limbs, stride};
}

}  // namespace detail

void limbs::multiply(const Device& device, const Operand& a, const Operand& b, const Result& product) {
  using namespace detail;
  const bool replaces_a = check_overlap(a, product);
  if (check_overlap(b, product) || replaces_a) {
    return device.copy(detail::product(device, a, b, product.size()), product);
  }
  detail::multiply(device, {Batch::single(a), Batch::single(b), product, product.size()});
}

}  // namespace portakern
