#include <fstream>
#include <iterator>
#include <sstream>

#include "tests/support/loopback_server.hpp"
#include "tests/tools/checks.hpp"

namespace portakern::test {
namespace {

namespace fs = std::filesystem;

struct Command {
  std::string line;
  std::string outcome;
};

std::vector<fs::path> releases() {
  std::vector<fs::path> folders;
  for (const auto& entry : fs::directory_iterator("tests/releases")) {
    if (entry.is_directory()) folders.push_back(entry.path());
  }
  REQUIRE(!folders.empty());
  return folders;
}

std::string content_of(const fs::path& path) {
  std::ifstream file(path);
  REQUIRE(file.is_open());
  return {std::istreambuf_iterator<char>(file), {}};
}

std::vector<Command> commands_of(const fs::path& release) {
  std::vector<Command> commands;
  std::istringstream transcript(content_of(release / "commands.txt"));
  for (std::string line; std::getline(transcript, line);) {
    if (line.starts_with("$ ")) {
      commands.push_back({line.substr(2), ""});
    } else {
      commands.at(commands.size() - 1).outcome += line + '\n';
    }
  }
  REQUIRE(!commands.empty());
  return commands;
}

std::string answer_as_a_node(const std::string& request) {
  return contains(request, "mining_data") ? R"(["ok",[-6,")" + std::string(43, 'A') + R"(=","AAAA",2048]])"
                                          : R"(["ok",0])";
}

TEST_CASE("each release's programs print what they printed", "[releases]") {
  for (const fs::path& release : releases()) {
    const Folder folder;
    fs::copy(release / "files", folder.path(), fs::copy_options::recursive);
    const std::string program = "release-" + release.filename().string();
    CHECK(output_of(folder, program) == content_of(release / "program.txt"));
    if (fs::exists(release / "c_program.c"))
      CHECK(output_of(folder, program + "-c") == content_of(release / "c_program.txt"));
  }
}

TEST_CASE("each release's command lines do what they did, and its files open", "[releases]") {
  LoopbackServer node;
  node.listen(answer_as_a_node);
  for (const fs::path& release : releases()) {
    const Folder folder;
    fs::copy(release / "files", folder.path(), fs::copy_options::recursive);
    for (const Command& command : commands_of(release)) {
      const auto result = folder.run("export no_proxy=127.0.0.1 NODE_URL=" + node.url() + '\n' + command.line);
      CAPTURE(release, command.line, result.err);
      CHECK(result.out + (result.status == 0 ? "" : "[exit " + std::to_string(result.status) + "]\n") ==
            command.outcome);
    }
  }
}

}  // namespace
}  // namespace portakern::test
