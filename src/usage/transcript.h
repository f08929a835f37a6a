// Transcripts: files of JSON lines that only grow. They are read from the end, so that measuring a turn costs the same
// however long the conversation before it.
#pragma once

#include <string_view>
#include <vector>

#include "base/files.h"
#include "usage/record.h"

namespace segue::usage {

/// The records from a little before `since`, oldest first. `clock` is the field that says when one was written.
std::vector<Record> read_since(const Path& file, Time since, std::string_view clock);

Record first_record(const Path& file);

/// What is in a folder, sorted. Nothing if it cannot be read.
std::vector<Path> entries_of(const Path& folder);

/// Whether this is a transcript, and may have been written to since then.
bool is_fresh_transcript(const Path& file, Time since);

/// Those in a folder and the folders below it.
std::vector<Path> fresh_transcripts_below(const Path& folder, Time since);

}  // namespace segue::usage
