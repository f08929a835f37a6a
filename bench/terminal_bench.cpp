// The terminal core in-process: a durable 120x40 terminal, fed in the 4 KiB pieces that a PTY gives, with its
// checkpoints and a full history. Files named after the options are measured too, as a PTY would pass them on.
//
//   cmake --preset release -B build/bench -DSEGUE_TESTS=ON && ninja -C build/bench terminal_bench
//   build/bench/terminal_bench [--benchmark_...] [FILE...]
#include <benchmark/benchmark.h>
#include <fmt/core.h>
#include <unistd.h>

#include <deque>
#include <fstream>
#include <functional>
#include <random>

#include "tests/unit/pty/state.h"

namespace segue::pty {
namespace {

constexpr Size size{120, 40};
constexpr size_t read_bytes = 4096;

/// Makes output that does not repeat within a branch predictor's memory.
class Writer {
 public:
  using Kind = std::string (Writer::*)();

  std::string text(Kind kind) {
    std::string all;
    while (all.size() < 4'000'000) all += (this->*kind)();
    return all;
  }

  std::string plain() {
    return fmt::format("2025-03-14T09:{:02}:{:02}Z INFO {}\r\n", below(60), below(60), words(3 + below(10)));
  }

  std::string colour() {
    std::string line;
    for (size_t count = 4 + below(8); count > 0; --count) line += rgb() + words(1);
    return line + "\x1b[0m\r\n";
  }

  std::string redraw() {
    std::string frame = "\x1b[?2026h\x1b[?25l";
    for (size_t count = 0; count < 8; ++count) {
      frame += fmt::format("\x1b[{};1H\x1b[2K\x1b[1;3{}m│ {}\x1b[0m\x1b[{}C{}\x1b[K", 1 + below(size.rows), below(8),
                           words(1), 1 + below(4), words(2 + below(8)));
    }
    return frame + "\x1b[38;3H\x1b[?25h\x1b[?2026l";
  }

  std::string wide() {
    static constexpr std::array pieces{
        "日本語の文章", "中文字符", "한국어 ", "テスト、",           "café ", "ok ", "🎉",
        "✅ ",          "👍🏽",     "❤️",       "👨‍👩‍👧", "完了。"};
    std::string line;
    for (size_t count = 6 + below(14); count > 0; --count) line += pieces[below(pieces.size())];
    return line + "\r\n";
  }

  std::string mixed() { return (this->*std::array{&Writer::plain, &Writer::colour, &Writer::wide}[below(3)])(); }

 private:
  size_t below(size_t limit) { return random_() % limit; }
  std::string rgb() { return fmt::format("\x1b[38;2;{};{};{}m", below(256), below(256), below(256)); }

  std::string words(size_t count) {
    static constexpr std::array list{"request",       "in",         "handled", "worker-7", "GET",
                                     "/api/v1/items", "status=200", "ms"};
    std::string text;
    for (; count > 0; --count) text.append(list[below(list.size())]).append(" ");
    return text;
  }

  std::minstd_rand random_;
};

void take_in(benchmark::State& state, std::string_view text) {
  const Region region(default_scrollback);
  DurableTerminal terminal(region.bytes(), size);
  for ([[maybe_unused]] const auto round : state) {
    for (size_t at = 0; at < text.size(); at += read_bytes) terminal.feed(text.substr(at, read_bytes));
    terminal.take_replies();
  }
  state.SetBytesProcessed(state.iterations() * std::ssize(text));
}

/// Times `action` on a terminal with a full history of mixed lines.
void when_full(benchmark::State& state, const std::function<void(DurableTerminal&)>& action) {
  const Region region(default_scrollback);
  DurableTerminal terminal(region.bytes(), size);
  terminal.feed(Writer().text(&Writer::mixed));
  for ([[maybe_unused]] const auto round : state) action(terminal);
}

double resident_bytes() {
  double pages = 0;
  std::ifstream("/proc/self/statm") >> pages >> pages;
  return pages * getpagesize();
}

/// The growth of the resident set, for so many terminals with so many mixed lines each.
void hold(benchmark::State& state) {
  Writer writer;
  std::string text;
  for (int64_t line = 0; line < state.range(1); ++line) text += writer.mixed();
  for ([[maybe_unused]] const auto round : state) {
    const double before = resident_bytes();
    std::deque<Region> regions;
    std::deque<DurableTerminal> terminals;
    for (int64_t count = 0; count < state.range(0); ++count) {
      terminals.emplace_back(regions.emplace_back(default_scrollback).bytes(), size).feed(text);
    }
    state.counters["MiB"] = (resident_bytes() - before) / (1 << 20);
  }
}

std::string through_pty(const char* path) {
  std::ifstream file(path);
  if (!file) throw_errno(fmt::format("open {}", path));
  std::string text;
  for (std::string line; std::getline(file, line);) text.append(line).append("\r\n");
  return text;
}

void add_benchmarks(std::span<char*> paths) {
  benchmark::RegisterBenchmark("memory", hold)->Args({500, 1})->Args({50, 9000})->Iterations(1);
  for (const auto& [name, kind] : {std::pair{"plain", &Writer::plain},
                                   {"colour", &Writer::colour},
                                   {"redraw", &Writer::redraw},
                                   {"wide", &Writer::wide}}) {
    benchmark::RegisterBenchmark(name, take_in, Writer().text(kind));
  }
  for (const char* path : paths) benchmark::RegisterBenchmark(path, take_in, through_pty(path));
  const auto add = [](const char* name, auto action) { benchmark::RegisterBenchmark(name, when_full, action); };
  add("screen_text", [](DurableTerminal& it) { benchmark::DoNotOptimize(it->screen_text()); });
  add("history_text", [](DurableTerminal& it) { benchmark::DoNotOptimize(it->history_text()); });
  add("last_4_KiB", [](DurableTerminal& it) { benchmark::DoNotOptimize(it->text_between({}, {}, 4096)); });
  add("resize", [](DurableTerminal& it) { it.resize(it->size() == size ? Size{80, 24} : size); });
}

}  // namespace
}  // namespace segue::pty

int main(int argc, char** argv) {
  benchmark::Initialize(&argc, argv);
  segue::pty::add_benchmarks({argv + 1, argv + argc});
  benchmark::RunSpecifiedBenchmarks();
}
