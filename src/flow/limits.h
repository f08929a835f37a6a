// The stated limits on what a flow may hold. Past one, Segue refuses before anything starts.
#pragma once

#include <cstddef>

namespace segue::flow {

inline constexpr size_t max_file_size = 16 << 20;  // any TOML file
inline constexpr size_t max_key_parts = 64;        // of a dotted key
inline constexpr size_t max_stages = 10'000;
inline constexpr size_t max_links = 1'000'000;        // pairs of a stage and one that it waits for
inline constexpr size_t max_text_size = 256 << 10;    // an instruction or a command
inline constexpr size_t max_delivery_size = 2 << 20;  // an instruction with the outputs that it quotes
inline constexpr size_t max_prompt_size = 32 << 10;   // a role's prompt, and the rules; they travel as an argument
inline constexpr size_t max_params = 256;
inline constexpr size_t max_param_size = 100 << 10;  // Linux allows 128 KiB for one environment variable
inline constexpr size_t max_name_size = 128;         // an id, or the name of a param, role or routine
inline constexpr int max_retries = 100;
inline constexpr int max_running = 1000;  // stages of one flow at once

}  // namespace segue::flow
