#include "agent/channel/checkpoint.hpp"

#include <cctype>

#include <fmt/format.h>

#include "core/text.hpp"
#include "storage/paths.hpp"

namespace weir::agent {
namespace {

constexpr storage::Format checkpoint_format{.tag = "WEIRCKPT", .version = 1};
constexpr std::string_view extension = ".checkpoint";

std::string file_name_for(std::string_view channel) {
  std::string name;
  for (const char letter : channel) {
    const bool plain = std::isalnum(static_cast<unsigned char>(letter)) != 0;
    plain ? name.push_back(letter) : append_percent_escape(name, letter);
  }
  return name + std::string(extension);
}

}  // namespace

CheckpointFolder::CheckpointFolder(storage::FileSystem& files, std::string path)
    : files_(files), path_(std::move(path)) {
  storage::make_folders(files_, path_);
  // What is loaded will be acted on, so a power cut must not bring an older checkpoint back.
  files_.sync_folder(path_);
}

std::map<std::string, Checkpoint> CheckpointFolder::load_all() const {
  std::map<std::string, Checkpoint> checkpoints;
  for (const storage::FileInfo& file : files_.list(path_)) {
    if (!file.name.ends_with(extension)) continue;
    const std::string path = storage::join(path_, file.name);
    const std::string sealed = storage::read_file(files_, path).value_or("");
    const auto payload = checkpoint_format.unseal(sealed, path);
    if (!payload) {
      throw Error(fmt::format("the checkpoint {} is damaged", path),
                  "move it away to deliver all that the journal still holds, some of it for a "
                  "second time");
    }
    bytes::Reader reader(*payload);
    Checkpoint& checkpoint = checkpoints[std::string(reader.get_text())];
    checkpoint.position = reader.get<Position>();
    checkpoint.retired = reader.get_flag();
    while (!reader.done()) {
      checkpoint.sinks.push_back(
          {.name = std::string(reader.get_text()),
           .type = std::string(reader.get_text()),
           .state = {.data = std::string(reader.get_text()), .holds_events = reader.get_flag()}});
    }
  }
  return checkpoints;
}

void CheckpointFolder::store(std::string_view channel, const Checkpoint& checkpoint) const {
  std::string payload;
  bytes::put_text(payload, channel);
  bytes::put(payload, checkpoint.position);
  bytes::put(payload, checkpoint.retired);
  for (const auto& [name, type, state] : checkpoint.sinks) {
    bytes::put_text(payload, name);
    bytes::put_text(payload, type);
    bytes::put_text(payload, state.data);
    bytes::put(payload, state.holds_events);
  }
  storage::replace_file(files_, storage::join(path_, file_name_for(channel)),
                        checkpoint_format.seal(payload));
}

}  // namespace weir::agent
