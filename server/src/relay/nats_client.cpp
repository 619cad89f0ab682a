// Only nats.c's blocking calls are used, so none of its threads ever calls into Tickwire.
#include "relay/nats_client.hpp"

#include <algorithm>
#include <tuple>
#include <utility>

#include "relay/nats_library.hpp"
#include "relay/relay_format.hpp"
#include "tickwire/error.hpp"

namespace tickwire::detail {
namespace {

constexpr std::int64_t nats_poll_ms = 100;

// A pull is answered with up to this many messages as they come, or cut short after a second.
constexpr int pulled_messages = 64;
constexpr std::chrono::milliseconds pull_time{1000};

using NatsStreamInfo = COwned<jsStreamInfo, jsStreamInfo_Destroy>;

std::string mebibytes_text(std::int64_t bytes) { return std::to_string(bytes >> 20U) + " MiB"; }

class NatsConnection final : public NatsClient {
 public:
  explicit NatsConnection(const NatsUrl& url) : connection_(dial_nats(url)) {
    const char* const preparing = "cannot prepare a connection";
    jsOptions settings;
    check(jsOptions_Init(&settings), preparing);
    settings.Wait = nats_answer_ms;
    jsCtx* context = nullptr;
    check(natsConnection_JetStream(&context, connection_.get(), &settings), preparing);
    context_.reset(context);
  }
  NatsConnection(const NatsConnection&) = delete;
  NatsConnection& operator=(const NatsConnection&) = delete;
  ~NatsConnection() override { end_reading(); }

  std::optional<std::string> prepare_stream(std::size_t bytes) override {
    const auto wanted = static_cast<std::int64_t>(bytes);
    const NatsStreamInfo info = find_stream();
    if (!info) return make_stream(wanted == 0 ? relay_stream_bytes : wanted);
    if (wanted == 0 || info->Config->MaxBytes == wanted) return std::nullopt;
    info->Config->MaxBytes = wanted;
    const natsStatus status =
        js_UpdateStream(nullptr, context_.get(), info->Config, nullptr, nullptr);
    if (status == NATS_OK) return std::nullopt;
    return "the stream's limit cannot become " + mebibytes_text(wanted) + ": " + cause_of(status);
  }

  StreamFigures look_at_stream() override {
    const NatsStreamInfo info = find_stream();
    if (!info) throw Error("no room has been published there yet");
    const jsStreamConfig& config = *info->Config;
    const jsStreamState& state = info->State;
    std::int64_t bytes = natsConnection_GetMaxPayload(connection_.get());
    if (config.MaxMsgSize > 0) bytes = std::min<std::int64_t>(bytes, config.MaxMsgSize);
    // It drops whole messages, and so is never full to the byte.
    const bool is_full = state.FirstSeq > 1 && config.MaxBytes > 0 &&
                         std::cmp_greater(state.Bytes, config.MaxBytes / 2);
    return {static_cast<std::size_t>(bytes), std::chrono::nanoseconds(config.MaxAge),
            is_full ? std::optional(config.MaxBytes) : std::nullopt,
            std::chrono::nanoseconds(state.LastTime - state.FirstTime)};
  }

  void publish(const std::string& subject, std::string_view payload, bool confirm) override {
    const int size = static_cast<int>(payload.size());
    check(confirm
              ? js_Publish(nullptr, context_.get(), subject.c_str(), payload.data(), size, nullptr,
                           nullptr)
              : natsConnection_Publish(connection_.get(), subject.c_str(), payload.data(), size),
          "cannot publish");
  }

  bool begin_reading(const Reading& reading) override {
    const char* const beginning = "cannot begin to read";
    end_reading();
    jsConsumerConfig config;
    check(jsConsumerConfig_Init(&config), beginning);
    config.FilterSubject = reading.subject.c_str();
    config.DeliverPolicy = js_DeliverByStartSequence;
    config.OptStartSeq = reading.first_sequence;
    config.AckPolicy = js_AckNone;
    config.HeadersOnly = !reading.with_payloads;
    config.InactiveThreshold = (reading.longest_pause + std::chrono::seconds{10}).count();
    config.MemoryStorage = true;
    config.Replicas = 1;
    jsConsumerInfo* info = nullptr;
    check(js_AddConsumer(&info, context_.get(), relay_stream, &config, nullptr, nullptr),
          beginning);
    const COwned<jsConsumerInfo, jsConsumerInfo_Destroy> owned{info};
    nats_epoch_ = Clock::now() - std::chrono::nanoseconds(info->Created);
    consumer_ = std::string(relay_stream) + '.' + info->Name;
    const auto allowed = static_cast<int>(info->Config->MaxRequestBatch);
    batch_ = allowed > 0 ? std::min(allowed, pulled_messages) : pulled_messages;
    awaited_ = 0;
    silent_ms_ = 0;

    natsInbox* inbox = nullptr;
    check(natsInbox_Create(&inbox), beginning);
    const COwned<natsInbox, natsInbox_Destroy> owned_inbox{inbox};
    inbox_ = inbox;
    natsSubscription* subscription = nullptr;
    check(natsConnection_SubscribeSync(&subscription, connection_.get(), inbox), beginning);
    subscription_.reset(subscription);
    return info->NumPending > 0;
  }

  // natsSubscription_Fetch would hold back each message until its batch is full.
  std::optional<Stored> next() override {
    const char* const reading = "cannot read";
    if (awaited_ == 0) {
      const std::string pull = R"({"expires":)" +
                               std::to_string(std::chrono::nanoseconds(pull_time).count()) +
                               R"(,"batch":)" + std::to_string(batch_) + '}';
      check(ask_consumer("MSG.NEXT", pull), reading);
      awaited_ = batch_;
      pulled_at_ = Clock::now();
    }
    natsMsg* message = nullptr;
    const natsStatus status = natsSubscription_NextMsg(&message, subscription_.get(), nats_poll_ms);
    if (status == NATS_TIMEOUT) silent_ms_ += nats_poll_ms;
    if (status == NATS_TIMEOUT && silent_ms_ < nats_answer_ms) return pull_if_over();
    check(status, reading);
    const COwned<natsMsg, natsMsg_Destroy> owned{message};
    silent_ms_ = 0;
    if (natsMsg_GetReply(message) == nullptr) {
      if (const std::string code = header_of(*message, "Status"); code != "408") {
        throw Error("cannot read: status " + code + ", " + header_of(*message, "Description"));
      }
      return pull_if_over();
    }
    --awaited_;
    jsMsgMetaData* data = nullptr;
    check(natsMsg_GetMetaData(&data, message), reading);
    const COwned<jsMsgMetaData, jsMsgMetaData_Destroy> owned_data{data};
    const auto size = static_cast<std::size_t>(natsMsg_GetDataLength(message));
    return Stored{size == 0 ? std::string() : std::string(natsMsg_GetData(message), size),
                  data->Sequence.Stream,
                  std::min(nats_epoch_ + std::chrono::nanoseconds(data->Timestamp), Clock::now()),
                  data->NumPending == 0};
  }

 private:
  // Null if there is none.
  NatsStreamInfo find_stream() const {
    jsStreamInfo* info = nullptr;
    const natsStatus status =
        js_GetStreamInfo(&info, context_.get(), relay_stream, nullptr, nullptr);
    if (status == NATS_NO_RESPONDERS) throw Error("JetStream is off; start nats-server with -js");
    if (status != NATS_NOT_FOUND) check(status, "cannot open the stream");
    return NatsStreamInfo{info};
  }

  // NATS sets the whole limit aside at once, and does not tell a client how much it has.
  std::optional<std::string> make_stream(std::int64_t wanted) const {
    jsStreamConfig config;
    std::ignore = jsStreamConfig_Init(&config);
    const char* subjects = relay_stream_subjects;
    config.Name = relay_stream;
    config.Subjects = &subjects;
    config.SubjectsLen = 1;
    config.MaxAge = std::chrono::nanoseconds(relay_stream_age).count();
    for (config.MaxBytes = wanted;; config.MaxBytes /= 2) {
      jsErrCode code{};
      const natsStatus status = js_AddStream(nullptr, context_.get(), &config, nullptr, &code);
      if (status == NATS_OK) break;
      const bool is_too_much = code == JSStorageResourcesExceededErr ||
                               code == JSInsufficientResourcesErr ||
                               code == JSStreamMaxStreamBytesExceededErr;
      if (is_too_much && config.MaxBytes / 2 >= smallest_relay_stream_bytes) continue;
      check(status, "cannot make the stream");
    }
    if (config.MaxBytes == wanted) return std::nullopt;
    return "it has no room for a stream of " + mebibytes_text(wanted) + ", so that keeps " +
           mebibytes_text(config.MaxBytes);
  }

  natsStatus ask_consumer(const std::string& verb, const std::string& request) const {
    const std::string subject = "$JS.API.CONSUMER." + verb + '.' + consumer_;
    return natsConnection_PublishRequestString(connection_.get(), subject.c_str(), inbox_.c_str(),
                                               request.c_str());
  }

  // It waits for no answer. If the request is lost, the consumer expires by itself.
  void end_reading() {
    if (!consumer_.empty()) std::ignore = ask_consumer("DELETE", "");
    consumer_.clear();
  }

  static std::string header_of(natsMsg& message, const char* name) {
    const char* value = nullptr;
    std::ignore = natsMsgHeader_Get(&message, name, &value);
    return value != nullptr ? value : "none";
  }

  // By the clock, since the notice that a pull has expired may never come, or come after the next.
  std::optional<Stored> pull_if_over() {
    if (Clock::now() - pulled_at_ >= pull_time * 0.9) awaited_ = 0;
    return std::nullopt;
  }

  std::string cause_of(natsStatus status) const {
    std::string cause = last_nats_error(status);
    // A request that is not permitted only times out, and the connection knows why.
    const char* text = nullptr;
    if (natsConnection_GetLastError(connection_.get(), &text) == NATS_NOT_PERMITTED) cause = text;
    return cause;
  }

  void check(natsStatus status, const char* doing) const {
    if (status != NATS_OK) throw Error(std::string(doing) + ": " + cause_of(status));
  }

  OwnedNatsConnection connection_;
  COwned<jsCtx, jsCtx_Destroy> context_;
  COwned<natsSubscription, natsSubscription_Destroy> subscription_;
  std::string inbox_;
  // The stream and the name of the reading's consumer, as in a subject. Empty if there is none.
  std::string consumer_;
  int batch_ = pulled_messages;
  // Where 1970 by NATS's clock lies on this machine's.
  Clock::time_point nats_epoch_;
  Clock::time_point pulled_at_;
  int awaited_ = 0;
  std::int64_t silent_ms_ = 0;
};

}  // namespace

bool nats_is_built() { return true; }

std::unique_ptr<NatsClient> connect_nats(const NatsUrl& url) {
  return std::make_unique<NatsConnection>(url);
}

}  // namespace tickwire::detail
