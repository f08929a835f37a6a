#include "usage/transcript.h"

#include <algorithm>
#include <fstream>

#include "base/error.h"

namespace segue::usage {
namespace {

constexpr std::streamoff block_size = 64 << 10;
constexpr size_t longest_line = 256 << 20;

/// Agents write a few records out of order, so one old record does not mean that all before it are old.
constexpr int old_records_to_stop = 32;

class BackwardLines {
 public:
  explicit BackwardLines(const Path& path) : path_(path), file_(path, std::ios::binary | std::ios::ate) {
    if (!file_) throw_errno("read " + path.string());
    unread_ = file_.tellg();
  }

  std::optional<std::string> next() {
    size_t newline = buffer_.rfind('\n');
    for (; newline == std::string::npos && unread_ > 0; newline = buffer_.rfind('\n')) read_more();
    if (buffer_.empty()) return std::nullopt;
    std::string line = buffer_.substr(newline + 1);
    buffer_.resize(newline == std::string::npos ? 0 : newline);
    return line;
  }

 private:
  /// As much again as it holds, so that a long line is not copied for each block.
  void read_more() {
    if (buffer_.size() > longest_line) throw UserError(path_.string() + " has a line that is too long to read");
    const std::streamoff size = std::min(unread_, std::max(block_size, static_cast<std::streamoff>(buffer_.size())));
    unread_ -= size;
    buffer_.insert(0, static_cast<size_t>(size), '\0');
    if (!file_.seekg(unread_).read(buffer_.data(), size)) throw UserError(path_.string() + " shrank as it was read");
  }

  Path path_;
  std::ifstream file_;
  std::streamoff unread_ = 0;
  std::string buffer_;
};

}  // namespace

std::vector<Record> read_since(const Path& file, Time since, std::string_view clock) {
  std::vector<Record> records;
  BackwardLines lines(file);
  for (int old = 0; old < old_records_to_stop;) {
    const auto line = lines.next();
    if (!line) break;
    if (const auto written = records.emplace_back(*line).time(clock)) old = *written < since ? old + 1 : 0;
  }
  std::ranges::reverse(records);
  return records;
}

Record first_record(const Path& file) {
  std::string line(1 << 20, '\0');
  std::ifstream(file, std::ios::binary).getline(line.data(), static_cast<std::streamsize>(line.size()));
  return Record(std::string_view(line).substr(0, line.find('\0')));
}

std::vector<Path> entries_of(const Path& folder) {
  std::error_code unreadable;
  std::vector<Path> paths(std::filesystem::directory_iterator(folder, unreadable), {});
  std::ranges::sort(paths);
  return paths;
}

bool is_fresh_transcript(const Path& file, Time since) {
  constexpr std::chrono::seconds coarsest_file_time(2);
  std::error_code missing;
  if (file.extension() != ".jsonl" || !std::filesystem::is_regular_file(file, missing)) return false;
  const auto written = std::filesystem::last_write_time(file, missing);
  return !missing && std::chrono::file_clock::to_sys(written) >= since - coarsest_file_time;
}

std::vector<Path> fresh_transcripts_below(const Path& folder, Time since) {
  std::vector<Path> files;
  std::error_code unreadable;
  for (const auto& entry : std::filesystem::recursive_directory_iterator(folder, unreadable)) {
    if (is_fresh_transcript(entry.path(), since)) files.push_back(entry.path());
  }
  return files;
}

}  // namespace segue::usage
