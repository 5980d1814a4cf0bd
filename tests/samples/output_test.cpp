// What the samples write: files, pictures and progress.
#include <fcntl.h>
#include <miniz.h>
#include <poll.h>
#include <sys/resource.h>

#include <array>
#include <catch2/matchers/catch_matchers_string.hpp>
#include <csignal>

#include "files.hpp"
#include "support/output/output_file.hpp"
#include "support/output/png.hpp"
#include "support/output/svg.hpp"
#include "support/program/progress.hpp"
#include "support/text/bad_input.hpp"

using Catch::Matchers::ContainsSubstring;
using Catch::Matchers::StartsWith;
using namespace std::string_literals;

TEST_CASE("a write that fails leaves the old file and nothing else") {
  const temporary_folder folder;
  const std::string path = folder.path("picture");
  support::write_file(path, "old");

  rlimit usual{};
  getrlimit(RLIMIT_FSIZE, &usual);
  const rlimit small{10, usual.rlim_max};
  const auto handler = std::signal(SIGXFSZ, SIG_IGN);
  setrlimit(RLIMIT_FSIZE, &small);
  std::string message;
  try {
    support::write_file(path, std::string(100, 'n'));
  } catch (const support::bad_input& error) {
    message = error.what();
  }
  setrlimit(RLIMIT_FSIZE, &usual);
  std::signal(SIGXFSZ, handler);

  CHECK_THAT(message, ContainsSubstring("File too large"));
  CHECK(content_of(path) == "old");
  CHECK(std::distance(std::filesystem::directory_iterator(folder.path("")), {}) == 1);
}

TEST_CASE("a write keeps a link and the file's permissions") {
  const temporary_folder folder;
  const auto only_owner = std::filesystem::perms::owner_read | std::filesystem::perms::owner_write;
  support::write_file(folder.path("picture"), "old");
  std::filesystem::permissions(folder.path("picture"), only_owner);
  std::filesystem::create_symlink("picture", folder.path("link"));
  support::write_file(folder.path("link"), "new");
  CHECK(std::filesystem::is_symlink(folder.path("link")));
  CHECK(content_of(folder.path("picture")) == "new");
  CHECK(std::filesystem::status(folder.path("picture")).permissions() == only_owner);
}

TEST_CASE("a title stays text in SVG") {
  CHECK_THAT(support::svg(1, 1, "</title><script>&\x01\xff\xef\xbf\xbf\xc3\xa9").text(),
             ContainsSubstring(
                 "<title>&#60;/title&#62;&#60;script&#62;&#38;?\xef\xbf\xbd?\xc3\xa9</title>"));
}

TEST_CASE("a PNG holds its pixels") {
  const std::string png = support::encode_png({{1, 2, 3}, {4, 5, 6}}, 1, 2);
  CHECK_THAT(png, StartsWith("\x89PNG\r\n\x1a\n\0\0\0\rIHDR\0\0\0\1\0\0\0\2\x08\x02"s));
  const std::string packed = png.substr(png.find("IDAT") + 4);
  std::array<unsigned char, 8> rows{};
  mz_ulong size = rows.size();
  CHECK(mz_uncompress(rows.data(), &size, reinterpret_cast<const unsigned char*>(packed.data()),
                      packed.size()) == MZ_OK);
  CHECK(rows == std::array<unsigned char, 8>{0, 1, 2, 3, 0, 4, 5, 6});
}

TEST_CASE("a long run shows its progress on a terminal") {
  const int screen = posix_openpt(O_RDWR | O_NOCTTY);
  if (screen < 0 || grantpt(screen) != 0 || unlockpt(screen) != 0) SKIP("There is no terminal.");
  const int terminal = open(ptsname(screen), O_WRONLY | O_NOCTTY);
  const int usual = dup(STDERR_FILENO);
  dup2(terminal, STDERR_FILENO);

  support::progress progress;
  progress.start("counting", 4);
  progress.step();
  pollfd waiting{screen, POLLIN, 0};
  const bool has_shown = poll(&waiting, 1, 60000) == 1;
  progress.stop();
  std::array<char, 256> shown{};
  const bool was_read = has_shown && read(screen, shown.data(), shown.size() - 1) > 0;
  dup2(usual, STDERR_FILENO);
  for (const int each : {screen, terminal, usual}) close(each);

  CHECK(was_read);
  CHECK_THAT(shown.data(), ContainsSubstring(" s: counting, 25%"));
}
