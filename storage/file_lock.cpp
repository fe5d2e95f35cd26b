#include "storage/file_lock.hpp"

#include <sys/file.h>
#include <sys/stat.h>

namespace weir::storage {
namespace {

int operation_for(FileLock::Mode mode) {
  return mode == FileLock::Mode::shared ? LOCK_SH : LOCK_EX;
}

}  // namespace

bool FileLock::try_lock(Mode mode) {
  const int result = ::flock(file_.number(), operation_for(mode) | LOCK_NB);
  if (result != 0 && errno == EWOULDBLOCK) return false;
  file_.check(result, "lock");
  return true;
}

void FileLock::lock(Mode mode) {
  file_.check(TEMP_FAILURE_RETRY(::flock(file_.number(), operation_for(mode))), "lock");
}

std::string make_private_folder(std::string path) {
  make_folders(local_file_system(), path);
  if (local_file_system().list(path).empty() && ::chmod(path.c_str(), S_IRWXU) != 0 &&
      errno != EPERM) {
    throw IoError("protect", path, errno);
  }
  return path;
}

}  // namespace weir::storage
