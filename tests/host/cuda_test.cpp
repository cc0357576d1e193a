#include <cuda_runtime_api.h>

#include <portakern/cuda.hpp>
#include <portakern/opencl.hpp>

#include "host/cuda/compiler.hpp"
#include "host/discovery.hpp"
#include "host/runtime.hpp"
#include "lib/recipes.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/fixtures.hpp"
#include "tests/support/gate.hpp"
#include "tests/support/test_backend.hpp"
#include "tests/support/user_kernels.hpp"

namespace portakern::test {
namespace {

using namespace detail;

TEST_CASE("NVRTC compiles every program, with and without the vendor's primitives", "[nvrtc]") {
  std::vector<Recipe> recipes = all_recipes();
  add_recipes({user_recipes().front()}, recipes);
  for (const Recipe& recipe : recipes) {
    for (const Variant& variant : {scalar_variant, nvidia_variant(90)}) {
      CAPTURE(recipe.name, variant.name);
      CHECK(compile_with_nvrtc(recipe.source(variant), 90).starts_with("\177ELF"));
    }
  }
}

TEST_CASE("a card that is newer than the toolkit gets PTX") {
  CHECK(compile_with_nvrtc(increment_recipe.source(nvidia_variant(990)), 990).find(".target sm_") != std::string::npos);
}

TEST_CASE("each back end refuses to give the other's handles") {
  const auto view = device().upload(Bytes(1));
  if (device().info().backend == "cuda") {
    CHECK_REFUSED(BadArgument, opencl::queue_of(device()), "other back end");
    CHECK_REFUSED(BadArgument, opencl::buffer_of(view), "other back end");
    CHECK_REFUSED(BadArgument, opencl::event_of(device().record()), "other back end");
  } else {
    CHECK_REFUSED(BadArgument, cuda::stream_of(device()), "other back end");
    CHECK_REFUSED(BadArgument, cuda::pointer_of(view), "other back end");
    CHECK_REFUSED(BadArgument, cuda::event_of(device().record()), "other back end");
  }
}

// These need a card.
TEST_CASE("a card runs the PTX of an architecture that the toolkit does not know", "[.cuda]") {
  const std::string ptx = compile_with_nvrtc(increment_recipe.source(scalar_variant), 79);
  REQUIRE_FALSE(ptx.starts_with("\177ELF"));
  Rig rig;
  rig.entry = choose_device(find_devices(), "cuda");
  const Folder cache;
  rig.settings.cache_folder = cache.path();
  const Device other = rig.open();
  const auto source = increment_recipe.source(other.runtime().traits().variant);
  if (const auto place = other.runtime().context().cache_for("increment", source)) place->store(ptx);
  const std::string stored = cache.read(cache.names().at(0));
  const Program program(other, increment_recipe);
  CHECK(cache.read(cache.names().at(0)) == stored);  // It passed its known answer, so nothing was compiled.
}

TEST_CASE("a wrapped pointer's owner lives until the queued work has ended", "[.cuda]") {
  const Device ours = Device::open("cuda");
  void* pointer = nullptr;
  REQUIRE(cudaMalloc(&pointer, 100) == cudaSuccess);
  std::shared_ptr<void> owner(pointer, cudaFree);
  const std::weak_ptr<void> watcher = owner;
  const Bytes data = Random(1).bytes(100);
  const auto copy = ours.allocate<std::uint8_t>(100);
  auto view = cuda::wrap(ours, static_cast<std::uint8_t*>(pointer), 100, std::exchange(owner, nullptr));
  ours.copy(data, view);
  Gate gate(ours);
  ours.copy(view, copy);
  view = {};
  CHECK_FALSE(watcher.expired());
  CHECK(gate.open());
  CHECK(ours.download(copy) == data);
  CHECK(watcher.expired());
}

TEST_CASE("adopted streams share their views, and the caller's own work takes our handles", "[.cuda]") {
  const Device ours = Device::open("cuda");
  CHECK(cuda::adopt(cuda::stream_of(ours)) == ours);
  const auto bytes = ours.upload(Bytes(4, 1));
  REQUIRE(cudaMemsetAsync(cuda::pointer_of(bytes.subview(1)), 7, 2, cuda::stream_of(ours)) == cudaSuccess);
  REQUIRE(cudaEventSynchronize(cuda::event_of(ours.record())) == cudaSuccess);
  CHECK(ours.download(bytes) == Bytes{1, 7, 7, 1});

  cudaStream_t stream = nullptr;
  REQUIRE(cudaStreamCreate(&stream) == cudaSuccess);
  const std::shared_ptr<CUstream_st> owned(stream, cudaStreamDestroy);
  const auto shared = cuda::adopt(nullptr).upload(Bytes{5, 6});
  CHECK(cuda::adopt(stream).download(shared) == Bytes{5, 6});
}

}  // namespace
}  // namespace portakern::test
