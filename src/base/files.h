// Whole files, in and out.
#pragma once

#include <filesystem>
#include <string>
#include <string_view>

namespace segue {

using Path = std::filesystem::path;

/// Throws UserError if the file is missing, unreadable, not a regular file or larger than `limit`.
std::string read_file(const Path& path, size_t limit);

/// Writes an owner-only scratch file, with no promise about a crash.
void write_scratch_file(const Path& path, std::string_view text);

/// Writes one of the user's files, and its folders. After a crash it holds the old text or the new.
void replace_file(const Path& path, std::string_view text);

}  // namespace segue
