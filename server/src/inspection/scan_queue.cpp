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
                     std::move(open)});
  } catch (const Error& error) {
    if (!session.sender().congested()) send_failure(session, inquiry.serial(), error.what());
  }
}

void ScanQueue::forget(const Session& session) {
  jobs_.remove_if([&](const Job& job) { return job.session == &session; });
}

void ScanQueue::work(std::chrono::steady_clock::duration slice) {
  if (jobs_.empty()) return;
  jobs_.splice(jobs_.end(), jobs_, jobs_.begin());
  Job& job = jobs_.back();
  // Or a client that asks and does not read would fill the server's memory with findings.
  if (job.session->sender().congested()) return;
  try {
    if (!advance(job, std::chrono::steady_clock::now() + slice)) return;
    v1::Finding finding;
    finding.set_serial(job.serial);
    job.scan->finish(finding);
    send_finding(*job.session, finding);
  } catch (const Error& error) {
    // The cause is for the log, since it names the server's file.
    job.session->inform(error.what());
    send_failure(*job.session, job.serial, "the recording cannot be played to its end");
  }
  jobs_.pop_back();
}

bool ScanQueue::advance(Job& job, TimePoint until) {
  Playback& playback = job.playback ? *job.playback : job.playback.emplace(job.open());
  while (playback.step()) {
    job.scan->take_tick(playback);
    if (std::chrono::steady_clock::now() >= until) return false;
  }
  return true;
}

}  // namespace tickwire::detail
