#include "request/run/folder_claim.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "request/run/first_rank.hpp"

namespace lockstep::cli {

namespace fs = std::filesystem;

FolderClaim::FolderClaim(const RunRequest& request, const fs::path& folder,
                         std::span<const fs::path> inputs, Communicator ranks)
    : files_(folder), ranks_(std::move(ranks)), clears_(request.overwrite) {
  holds_run_ = 0 != ask_first_rank(ranks_, [&] {
                 if (request.overwrite && request.restart == "") {
                   throw InputError(
                       fmt::format("{} goes on with the folder's run, and {} removes it; give one",
                                   request.option("restart"), request.option("overwrite")));
                 }
                 if (!lock_.emplace(folder).is_effective()) {
                   notes_.push_back("the file system has no locks, so keep other runs out of " +
                                    folder.string());
                 }
                 refuse_inputs(inputs);
                 const std::vector<fs::path> found = files_.all();
                 if (found.empty() || request.restart || request.overwrite) return !found.empty();
                 throw InputError(fmt::format(
                     "the folder {} holds another run, with its {}; add {} to go on with it, or {} "
                     "to replace it, or name another with {}",
                     folder.string(), found[0].filename().string(), request.option("restart"),
                     request.option("overwrite"), request.option("folder")));
               });
  if (request.restart) choose_source(*request.restart);
}

void FolderClaim::refuse_inputs(std::span<const fs::path> inputs) const {
  for (const fs::path& file : files_.all()) {
    for (const fs::path& input : inputs) {
      if (!is_same_file(file, input)) continue;
      throw InputError(
          fmt::format("a run in {} would replace {}, which is an input; choose another folder",
                      files_.folder().string(), input.string()));
    }
  }
}

/// Whether a run was cut short here before its first checkpoint, which comes before any step.
bool FolderClaim::has_only_begun() const {
  if (!holds_run_) return lock_.value().follows_killed_run();
  return fs::exists(files_.folder() / History::file_name) && !history().goes_beyond(0) &&
         files_.older_checkpoints().empty() && files_.field_files().size() <= 1;
}

void FolderClaim::choose_source(const std::string& given) {
  const fs::path wanted = given.empty() ? files_.checkpoint() : fs::path(given);
  const bool is_there =
      0 != ask_first_rank(ranks_, [&] {
        if (std::error_code error; fs::is_regular_file(wanted, error)) {
          if (clears_) refuse_inputs({&wanted, 1});
          return true;
        }
        if (!given.empty()) {
          throw InputError(fmt::format("cannot restart from {}: {}", given,
                                       fs::is_directory(wanted)
                                           ? "name the file checkpoint, not its folder"
                                           : "there is no such file"));
        }
        if (!has_only_begun()) {
          throw InputError(fmt::format("the folder {} has no checkpoint to restart from",
                                       files_.folder().string()));
        }
        notes_.emplace_back("the earlier run ended before its first step, so this one starts anew");
        return false;
      });
  if (is_there) source_ = wanted;
  clears_ = clears_ || !is_there;
}

/// The digest tells whether the folder's run led to this step.
bool FolderClaim::is_in_history(const Flow& flow) const {
  const FlowStep& step = flow.last_step();
  const std::optional<std::string> digest = history().digest_at(step.number);
  if (digest == flow.restored_digest()) return true;
  const bool is_from_here = is_same_file(source_.value().parent_path() / ".", files_.folder());
  const bool has_results =
      history().goes_beyond(-1) || fs::exists(files_.checkpoint()) || !files_.field_files().empty();
  if (digest || (has_results && !is_from_here)) {
    throw InputError(fmt::format(
        "the folder {} holds another run than that of {}, by the digests in its {}; choose another "
        "folder",
        files_.folder().string(), source_.value().string(), History::file_name));
  }
  return false;
}

bool FolderClaim::take_over(const Flow& flow) {
  return 0 != ask_first_rank(ranks_, [&] {
           const bool has_row = holds_run_ && !clears_ && is_in_history(flow);
           if (holds_run_ || lock_.value().follows_killed_run()) files_.remove_unfinished();
           if (clears_) std::ranges::for_each(files_.all(), remove_file);
           return has_row;
         });
}

}  // namespace lockstep::cli
