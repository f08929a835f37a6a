#include "protocol/connection.h"

#include <sys/socket.h>
#include <unistd.h>

#include <array>

#include "keeper/connect.h"
#include "protocol/command.h"

namespace segue::protocol {

bool Connection::send(Kind kind, uint32_t id, std::string_view payload) {
  const std::string frame = encode_frame(kind, id, payload);
  for (std::string_view rest = frame; !rest.empty();) {
    const ssize_t count = ::send(fd(), rest.data(), rest.size(), MSG_NOSIGNAL);
    if (count < 0 && errno != EINTR) return false;
    if (count > 0) rest.remove_prefix(static_cast<size_t>(count));
  }
  return true;
}

bool Connection::fill() {
  std::array<char, 65536> buffer;
  const ssize_t count = ::read(fd(), buffer.data(), buffer.size());
  if (count > 0) frames_.append({buffer.data(), static_cast<size_t>(count)});
  return count > 0 || (count < 0 && errno == EINTR);
}

std::optional<Done> call(const Home& home, Request request, const std::function<void(std::string_view)>& on_output) {
  constexpr int most_silent_servers = 10;
  const bool starts_server = find_command(request.command)->starts_server;
  for (int silent = 0; silent < most_silent_servers; ++silent) {
    const std::string payload = encode(request);
    if (payload.size() > max_request_size) {
      throw UserError("the command and its environment are larger than the limit of " +
                      std::to_string(max_request_size >> 20) + " MiB");
    }
    Connection connection(starts_server ? keeper::connect_or_start(home) : keeper::connect(home));
    if (connection.fd() < 0) return std::nullopt;
    if (!connection.send(Kind::request, 1, payload)) continue;

    // Output is passed on only with the frame that says where to go on from, so none is ever printed twice.
    std::string output;
    while (connection.fill()) {
      while (const std::optional<Frame> frame = connection.next()) {
        if (frame->kind == Kind::output) {
          output += frame->payload;
          continue;
        }
        if (!output.empty()) on_output(std::exchange(output, {}));
        if (frame->kind == Kind::done) return decode_done(frame->payload);
        request = decode_request(frame->payload);
        silent = 0;
      }
    }
  }
  return Done{ExitCode::failed, "the server does not answer; " + home.server_log().string() + " says why"};
}

}  // namespace segue::protocol
