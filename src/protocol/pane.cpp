#include "protocol/pane.h"

#include <limits>
#include <type_traits>

namespace segue::protocol::pane {
namespace {

// Each type's fields are listed once, for a Writer or a Reader to walk. A number comes with its largest value.

class Writer {
 public:
  explicit Writer(Packer& out) : out_(out) {}

  template <class T>
  void number(const T& value, T /*most*/ = {}) {
    out_.number(static_cast<uint64_t>(value));
  }
  void text(const std::string& value) { out_.text(value); }
  template <class T, class Each>
  void list(const std::vector<T>& values, size_t /*most*/, Each each) {
    out_.number(values.size());
    for (const T& value : values) each(value);
  }
  template <class T, class Each>
  void maybe(const std::optional<T>& value, Each each) {
    out_.number(value ? 1 : 0);
    if (value) each(*value);
  }
  template <class Variant, class Each>
  void one_of(const Variant& value, Each each) {
    out_.number(value.index());
    std::visit(each, value);
  }

 private:
  Packer& out_;
};

class Reader {
 public:
  explicit Reader(Unpacker& in) : in_(in) {}

  template <class T>
  void number(T& value, T most = std::numeric_limits<T>::max()) {
    const uint64_t read = in_.number();
    if (read > static_cast<uint64_t>(most)) throw Malformed();
    value = static_cast<T>(read);
  }
  void text(std::string& value) { value = in_.text(); }
  template <class T, class Each>
  void list(std::vector<T>& values, size_t most, Each each) {
    size_t count = 0;
    number(count, most);
    values.resize(count);
    for (T& value : values) each(value);
  }
  template <class T, class Each>
  void maybe(std::optional<T>& value, Each each) {
    if (in_.number() != 0) each(value.emplace());
  }
  template <class... Cases, class Each>
  void one_of(std::variant<Cases...>& value, Each each) {
    size_t index = 0;
    number(index, sizeof...(Cases) - 1);
    ((index-- == 0 ? each(value.template emplace<Cases>()) : void()), ...);
  }

 private:
  Unpacker& in_;
};

template <class T, class Wanted>
concept Is = std::is_same_v<std::remove_const_t<T>, Wanted>;

void walk(auto& io, Is<pty::Size> auto& size) {
  io.number(size.columns, pty::max_size.columns);
  io.number(size.rows, pty::max_size.rows);
  if (size.columns == 0 || size.rows == 0) throw Malformed();
}

void walk(auto& io, Is<pty::Position> auto& position) {
  io.number(position.row, pty::max_size.rows);
  io.number(position.column, pty::max_size.columns);
}

void walk(auto& io, Is<pty::Key> auto& key) {
  io.number(key.code, U'\U0010ffff');
  io.number(key.modifiers);
  io.text(key.text);
  io.number(key.action, pty::KeyAction::release);
}

void walk(auto& io, Is<pty::Mouse> auto& mouse) {
  io.number(mouse.action, pty::MouseAction::move);
  io.number(mouse.button, pty::MouseButton::wheel_right);
  walk(io, mouse.position);
  io.number(mouse.modifiers);
}

void walk(auto& io, Is<pty::Paste> auto& paste) { io.text(paste.text); }

void walk(auto& io, Is<pty::Focus> auto& focus) { io.number(focus.gained); }

void walk(auto& io, Is<Watch> auto& watch) {
  io.number(watch.pane);
  io.text(watch.terminal);
  io.maybe(watch.size, [&](auto& size) { walk(io, size); });
  io.number(watch.resumed);
}

void walk(auto& io, Is<Unwatch> auto& unwatch) { io.number(unwatch.pane); }

void walk(auto& io, Is<Input> auto& input) {
  io.number(input.pane);
  io.text(input.terminal);
  io.one_of(input.event, [&](auto& event) { walk(io, event); });
}

void walk(auto& io, Is<AskHistory> auto& ask) {
  io.number(ask.pane);
  io.text(ask.terminal);
  io.number(ask.before);
}

void walk(auto& io, Is<pty::DefaultColours> auto& colours) {
  for (auto* colour : {&colours.foreground, &colours.background}) {
    io.number(colour->red);
    io.number(colour->green);
    io.number(colour->blue);
  }
}

void walk(auto& io, Is<ScreenState> auto& state) {
  walk(io, state.size);
  walk(io, state.cursor.position);
  io.number(state.cursor.visible);
  io.number(state.cursor.shape, pty::CursorShape::bar);
  io.number(state.screen_line);
  io.number(state.mouse, pty::MouseTracking::motion);
  io.number(state.alternate_scroll);
  io.number(state.exited);
}

void walk(auto& io, Is<Update> auto& update) {
  io.number(update.pane);
  walk(io, update.state);
  io.maybe(update.title, [&](auto& title) { io.text(title); });
  const int last_row = update.state.size.rows - 1;
  io.list(update.rows, static_cast<size_t>(update.state.size.rows), [&](auto& row) {
    io.number(row.index, last_row);
    io.maybe(row.moved_from, [&](auto& from) { io.number(from, last_row); });
    io.text(row.line);
  });
}

void walk(auto& io, Is<Alert> auto& alert) {
  io.number(alert.pane);
  io.number(alert.kind, Alert::Kind::clipboard);
  io.text(alert.title);
  io.text(alert.text);
}

void walk(auto& io, Is<History> auto& history) {
  io.number(history.pane);
  io.list(history.lines, max_history, [&](auto& line) { io.text(line); });
}

void walk(auto& io, Is<Closed> auto& closed) { io.number(closed.pane); }

template <class Io, class Stream, class Message>
void walk_message(Stream& stream, Message& message) {
  Io io(stream);
  io.one_of(message, [&](auto& which) { walk(io, which); });
}

}  // namespace

void pack(Packer& out, const Order& order) { walk_message<Writer>(out, order); }

void pack(Packer& out, const News& news) { walk_message<Writer>(out, news); }

Order unpack_order(Unpacker& in) {
  Order order;
  walk_message<Reader>(in, order);
  return order;
}

News unpack_news(Unpacker& in) {
  News news;
  walk_message<Reader>(in, news);
  return news;
}

}  // namespace segue::protocol::pane
