#include "request/run/checkpoints.hpp"

#include "request/run/first_rank.hpp"
#include "request/run/open_file.hpp"
#include "request/stopwatch.hpp"

namespace lockstep::cli {

namespace fs = std::filesystem;

namespace {

/// It appears only once it is whole and on the disk.
void copy_checkpoint(const fs::path& from, const fs::path& to) {
  const fs::path copy = to.parent_path() / ".lockstep-checkpoint.part";
  std::error_code error;
  if (fs::copy_file(from, copy, error)) {
    fs::permissions(copy, fs::perms::owner_write, fs::perm_options::add, error);
    if (fsync(OpenFile(copy, 0).descriptor) == 0) {
      fs::rename(copy, to, error);
    } else {
      error.assign(errno, std::generic_category());
    }
  }
  if (!error) return;
  remove_file(copy);
  throw Error(cannot_write(to, error.value()));
}

}  // namespace

void Checkpoints::go_back_to(const fs::path& source, std::int64_t step, bool may_stay) {
  step_ = step;
  may_stay_ = may_stay;
  on_first_rank(ranks_, [&] {
    if (!is_same_file(source, files_.checkpoint())) copy_checkpoint(source, files_.checkpoint());
    for (const auto& [its_step, path] : files_.older_checkpoints()) {
      if (its_step > step) remove_file(path);
    }
  });
}

void Checkpoints::save(const Flow& flow, bool may_stay) {
  if (const std::int64_t step = flow.last_step().number; step != step_) {
    const Stopwatch watch;
    if (keep_ > 1 && may_stay_) on_first_rank(ranks_, [&] { keep_latest(); });
    flow.save(files_.checkpoint());
    step_ = step;
    may_stay_ = may_stay;
    seconds_ = watch.seconds();
  }
  // A run that keeps none leaves those of earlier runs alone.
  if (keep_ > 1) on_first_rank(ranks_, [&] { remove_surplus(); });
}

/// By a second name, so that there is a file `checkpoint` at every moment.
void Checkpoints::keep_latest() const {
  const fs::path older = files_.older_checkpoint(step_);
  std::error_code error;
  const fs::path latest = fs::canonical(files_.checkpoint(), error);
  if (error || fs::exists(older)) return;
  fs::create_hard_link(latest, older, error);
  if (error) copy_checkpoint(latest, older);
}

void Checkpoints::remove_surplus() const {
  FolderFiles::Numbered older = files_.older_checkpoints();
  older.erase(older.lower_bound(step_), older.end());
  for (; std::ssize(older) >= keep_; older.erase(older.begin())) remove_file(older.begin()->second);
}

}  // namespace lockstep::cli
