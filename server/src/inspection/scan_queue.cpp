#include "inspection/scan_queue.hpp"

#include "inspection/chart_scan.hpp"
#include "inspection/inquiries.hpp"
#include "inspection/search_scan.hpp"

namespace tickwire::detail {
namespace {

std::unique_ptr<Scan> scan_for(const v1::Inquiry& inquiry, Playback& playback) {
  if (inquiry.has_search()) return std::make_unique<SearchScan>(inquiry.search(), playback);
  return std::make_unique<ChartScan>(inquiry.chart(), playback);
}

}  // namespace

void ScanQueue::add(Session& session, const v1::Inquiry& inquiry, Playback& watched,
                    std::function<Playback()> open) {
  jobs_.remove_if(
      [&](const Job& job) { return job.session == &session && job.kind == inquiry.kind_case(); });
  try {
    jobs_.push_back({&session, inquiry.serial(), inquiry.kind_case(), scan_for(inquiry, watched),
                     std::move(open), watched.file().welcome().run()});
  } catch (const Error& error) {
    if (!session.sender().congested()) send_failure(session, inquiry.serial(), error.what());
  }
}

void ScanQueue::forget(const Session& session) {
  jobs_.remove_if([&](const Job& job) { return job.session == &session; });
}

void ScanQueue::work_until(TimePoint until) {
  if (jobs_.empty()) return;
  jobs_.splice(jobs_.end(), jobs_, jobs_.begin());
  Job& job = jobs_.back();
  // Or a client that asks and does not read would fill the server's memory with findings.
  if (job.session->sender().congested()) return;
  try {
    Playback& playback = job.playback ? *job.playback : job.playback.emplace(job.open());
    if (playback.file().welcome().run() != job.run) {
      send_failure(*job.session, job.serial,
                   "the file now holds another recording; reload the page");
      return jobs_.pop_back();
    }
    while (playback.step()) {
      job.scan->take_tick(playback);
      if (std::chrono::steady_clock::now() >= until) return;
    }
    v1::Finding finding;
    finding.set_serial(job.serial);
    finding.set_damaged(std::ranges::any_of(playback.take_damage(), &RecordingDamage::ticks_lost));
    job.scan->finish(finding);
    send_finding(*job.session, finding);
  } catch (const Error& error) {
    // The cause is for the log, since it names the server's file.
    job.session->inform(error.what());
    send_failure(*job.session, job.serial, "the recording cannot be played to its end");
  }
  jobs_.pop_back();
}

}  // namespace tickwire::detail
