#include <fmt/format.h>
#include <mpi.h>

#include "tools/common/command_line.hpp"
#include "tools/mpi/link.hpp"
#include "tools/portakern/search/declare.hpp"
#include "tools/portakern/search/job.hpp"

namespace portakern::tools {
namespace {

struct Place {
  int rank = 0;
  int ranks = 0;
  int rank_on_machine = 0;
};

Place find_place() {
  Place place;
  MPI_Comm_rank(MPI_COMM_WORLD, &place.rank);
  MPI_Comm_size(MPI_COMM_WORLD, &place.ranks);
  MPI_Comm machine = MPI_COMM_NULL;
  MPI_Comm_split_type(MPI_COMM_WORLD, MPI_COMM_TYPE_SHARED, place.rank, MPI_INFO_NULL, &machine);
  MPI_Comm_rank(machine, &place.rank_on_machine);
  MPI_Comm_free(&machine);
  return place;
}

// A rank's own device. It opens at first use, so that having none is a failure like any other, which the rest survive.
class OwnSearcher : public RankSearcher {
 public:
  OwnSearcher(std::string spec, const Place& place, Puzzle puzzle)
      : RankSearcher(place.rank),
        spec_(std::move(spec)),
        turn_(static_cast<std::size_t>(place.rank_on_machine)),
        puzzle_(std::move(puzzle)) {}

  [[nodiscard]] std::size_t width() const override { return searcher_ ? searcher_->width() : 1; }
  [[nodiscard]] Candidates find(std::uint64_t from, std::uint32_t count) override {
    if (!searcher_) searcher_ = make_searcher(Device::open_in_turn(turn_, spec_), puzzle_);
    return searcher_->find(from, count);
  }

 private:
  std::string spec_;
  std::size_t turn_;
  Puzzle puzzle_;
  std::unique_ptr<Searcher> searcher_;
};

int lead(const SearchOptions& options, const Place& place) {
  const SearchJob job = job_of(options);
  SearchDevices ranks(std::vector<Device>{});
  ranks.searchers.push_back(std::make_shared<OwnSearcher>(options.device, place, job.puzzle));
  for (int rank = 1; rank < place.ranks; ++rank) ranks.searchers.push_back(std::make_shared<RemoteSearcher>(rank));
  return run_job(options, job, fmt::format("{} ranks", place.ranks), ranks);
}

// Rank 0 alone speaks of bad usage, and then sends no piece. So the arguments are not read until one comes.
void follow(const std::function<SearchOptions()>& read_options, const Place& place) {
  std::optional<OwnSearcher> searcher;
  serve_pieces([&]() -> Searcher& {
    if (searcher) return *searcher;
    const SearchOptions options = read_options();
    return searcher.emplace(options.device, place, job_of(options).puzzle);
  });
}

int run(int argc, char** argv, const Place& place) {
  CLI::App app("Proof-of-work search on several machines, under MPI.", "portakern-mpi");
  CLI::App& command = *app.require_subcommand(1)->add_subcommand("search", "Search for a proof of work");
  command.footer("Example:\n  mpirun -n 4 portakern-mpi search --prefix hello --nonce decimal --zero-bits 40");
  SearchOptions options;
  declare_search(command, options);
  add_device_option(command, options.device);
  if (place.rank == 0) {
    const auto early_status = parse_command_line(app, argc, argv);
    return early_status ? *early_status : lead(options, place);
  }
  const auto read_options = [&] {
    parse_arguments(app, argc, argv);
    return options;
  };
  follow(read_options, place);
  return done;
}

}  // namespace
}  // namespace portakern::tools

int main(int argc, char** argv) {
  using namespace portakern::tools;
  int threading = 0;
  MPI_Init_thread(&argc, &argv, MPI_THREAD_MULTIPLE, &threading);
  const Place place = find_place();
  const int status = run_reporting_errors("portakern-mpi", [&] {
    if (threading < MPI_THREAD_MULTIPLE) throw std::runtime_error("this MPI lacks MPI_THREAD_MULTIPLE; use Open MPI");
    return run(argc, argv, place);
  });
  for (int rank = 1; place.rank == 0 && rank < place.ranks; ++rank) dismiss(rank);
  MPI_Finalize();
  return status;
}
