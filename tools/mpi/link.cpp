#include "tools/mpi/link.hpp"

#include <chrono>
#include <thread>

#include <fmt/format.h>
#include <mpi.h>

#include "tools/portakern/search/job.hpp"

namespace portakern::tools {
namespace {

using Words = std::vector<std::uint64_t>;

// A piece is its first nonce and count. Both answers to it start with the searcher's width.
enum Tag : int { piece, dismissal, candidates, too_many_candidates, failure };

struct Message {
  int tag = 0;
  Words words;
};

void send(int rank, Tag tag, const Words& words) {
  MPI_Send(words.data(), static_cast<int>(words.size()), MPI_UINT64_T, rank, tag, MPI_COMM_WORLD);
}

// MPI's own wait spins a core.
Message receive(int rank) {
  MPI_Status status{};
  for (int has_come = 0; MPI_Iprobe(rank, MPI_ANY_TAG, MPI_COMM_WORLD, &has_come, &status), has_come == 0;) {
    std::this_thread::sleep_for(std::chrono::microseconds(250));
  }
  int count = 0;
  MPI_Get_count(&status, MPI_UINT64_T, &count);
  Message message{status.MPI_TAG, Words(static_cast<std::size_t>(count))};
  MPI_Recv(message.words.data(), count, MPI_UINT64_T, rank, message.tag, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
  return message;
}

}  // namespace

std::string RankSearcher::name() const { return fmt::format("rank {}", rank_); }

void RankSearcher::on_failure(const Error& error) { report_failure(name(), error); }

Searcher::Candidates RemoteSearcher::find(std::uint64_t from, std::uint32_t count) {
  send(rank(), piece, {from, count});
  const Message answer = receive(rank());
  if (answer.tag == failure) throw DeviceFailed(std::string(answer.words.begin(), answer.words.end()));
  width_ = answer.words.at(0);
  if (answer.tag == too_many_candidates) return std::nullopt;
  return Words(answer.words.begin() + 1, answer.words.end());
}

void serve_pieces(const std::function<Searcher&()>& searcher) {
  for (Message request = receive(0); request.tag != dismissal; request = receive(0)) {
    try {
      const auto found = searcher().find(request.words.at(0), static_cast<std::uint32_t>(request.words.at(1)));
      Words answer = found.value_or(Words());
      answer.insert(answer.begin(), searcher().width());
      send(0, found ? candidates : too_many_candidates, answer);
    } catch (const std::exception& error) {
      const std::string_view text = error.what();
      send(0, failure, {text.begin(), text.end()});
    }
  }
}

void dismiss(int rank) { send(rank, dismissal, {}); }

}  // namespace portakern::tools
