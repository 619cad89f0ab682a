// Only nats.c's blocking calls are used, so none of its threads ever calls into Tickwire.
#include "relay/nats_client.hpp"

#include <nats/nats.h>

#include <algorithm>
#include <tuple>
#include <vector>

#include "relay/relay_format.hpp"
#include "tickwire/error.hpp"

namespace tickwire::detail {
namespace {

// nats.c counts in milliseconds.
constexpr std::int64_t nats_connect_ms = 2000;
constexpr std::int64_t nats_answer_ms = 5000;
constexpr std::int64_t nats_poll_ms = 100;

// A pull is answered with this many messages as they come, or cut short after a second.
constexpr int pulled_messages = 64;
constexpr std::chrono::milliseconds pull_time{1000};

template <class T, void (*Destroy)(T*)>
struct NatsDeleter {
  void operator()(T* object) const { Destroy(object); }
};
template <class T, void (*Destroy)(T*)>
using NatsOwned = std::unique_ptr<T, NatsDeleter<T, Destroy>>;

// nats.c begins its text for a failure with the place in its own source.
std::string last_nats_error(natsStatus status) {
  natsStatus last = NATS_OK;
  const char* found = nats_GetLastError(&last);
  std::string_view text = found != nullptr && last == status ? found : "";
  if (const std::size_t end = text.find("): "); text.starts_with('(') && end != text.npos) {
    text.remove_prefix(end + 3);
  }
  return std::string(text.empty() ? natsStatus_GetText(status) : text);
}

class NatsConnection final : public NatsClient {
 public:
  explicit NatsConnection(const NatsUrl& url) {
    const char* const preparing = "cannot prepare a connection";
    natsOptions* options = nullptr;
    check(natsOptions_Create(&options), preparing);
    const NatsOwned<natsOptions, natsOptions_Destroy> owned{options};
    std::vector<const char*> servers;
    servers.reserve(url.servers.size());
    for (const std::string& server : url.servers) servers.push_back(server.c_str());
    check(natsOptions_SetServers(options, servers.data(), static_cast<int>(servers.size())),
          preparing);
    if (url.password) {
      check(natsOptions_SetUserInfo(options, url.user.c_str(), url.password->c_str()), preparing);
    } else if (!url.user.empty()) {
      check(natsOptions_SetToken(options, url.user.c_str()), preparing);
    }
    if (url.tls) check(natsOptions_SetSecure(options, true), preparing);
    check(natsOptions_SetName(options, "tickwire"), preparing);
    check(natsOptions_SetAllowReconnect(options, false), preparing);
    check(natsOptions_SetTimeout(options, nats_connect_ms), preparing);
    check(natsOptions_SetWriteDeadline(options, nats_answer_ms), preparing);
    // The default handler writes to stderr. The same errors make a later call fail.
    const auto ignore = [](natsConnection*, natsSubscription*, natsStatus, void*) {};
    check(natsOptions_SetErrorHandler(options, ignore, nullptr), preparing);

    natsConnection* connection = nullptr;
    check(natsConnection_Connect(&connection, options), "cannot connect");
    connection_.reset(connection);
    jsOptions settings;
    check(jsOptions_Init(&settings), preparing);
    settings.Wait = nats_answer_ms;
    jsCtx* context = nullptr;
    check(natsConnection_JetStream(&context, connection, &settings), preparing);
    context_.reset(context);
  }

  Limits open_stream(bool create) override {
    jsStreamInfo* info = nullptr;
    jsErrCode code{};
    natsStatus status = js_GetStreamInfo(&info, context_.get(), relay_stream, nullptr, &code);
    if (status == NATS_NO_RESPONDERS) throw Error("JetStream is off; start nats-server with -js");
    if (status == NATS_NOT_FOUND) {
      if (!create) throw Error("no room has been published there yet");
      jsStreamConfig config;
      std::ignore = jsStreamConfig_Init(&config);
      const char* subjects = relay_stream_subjects;
      config.Name = relay_stream;
      config.Subjects = &subjects;
      config.SubjectsLen = 1;
      config.MaxAge = std::chrono::nanoseconds(relay_stream_age).count();
      config.MaxBytes = relay_stream_bytes;
      status = js_AddStream(&info, context_.get(), &config, nullptr, &code);
    }
    check(status, "cannot open the stream");
    const NatsOwned<jsStreamInfo, jsStreamInfo_Destroy> owned{info};
    std::int64_t bytes = natsConnection_GetMaxPayload(connection_.get());
    if (info->Config->MaxMsgSize > 0)
      bytes = std::min<std::int64_t>(bytes, info->Config->MaxMsgSize);
    return {static_cast<std::size_t>(bytes), std::chrono::nanoseconds(info->Config->MaxAge)};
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
    const NatsOwned<jsConsumerInfo, jsConsumerInfo_Destroy> owned{info};
    nats_epoch_ = Clock::now() - std::chrono::nanoseconds(info->Created);
    pull_subject_ = std::string("$JS.API.CONSUMER.MSG.NEXT.") + relay_stream + '.' + info->Name;
    awaited_ = 0;
    silent_ms_ = 0;

    natsInbox* inbox = nullptr;
    check(natsInbox_Create(&inbox), beginning);
    const NatsOwned<natsInbox, natsInbox_Destroy> owned_inbox{inbox};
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
                               R"(,"batch":)" + std::to_string(pulled_messages) + '}';
      check(natsConnection_PublishRequestString(connection_.get(), pull_subject_.c_str(),
                                                inbox_.c_str(), pull.c_str()),
            reading);
      awaited_ = pulled_messages;
      pulled_at_ = Clock::now();
    }
    natsMsg* message = nullptr;
    const natsStatus status = natsSubscription_NextMsg(&message, subscription_.get(), nats_poll_ms);
    if (status == NATS_TIMEOUT) silent_ms_ += nats_poll_ms;
    if (status == NATS_TIMEOUT && silent_ms_ < nats_answer_ms) return pull_if_over();
    check(status, reading);
    const NatsOwned<natsMsg, natsMsg_Destroy> owned{message};
    silent_ms_ = 0;
    if (natsMsg_GetReply(message) == nullptr) {
      const char* code = "none";
      std::ignore = natsMsgHeader_Get(message, "Status", &code);
      if (code == nullptr || std::string_view(code) != "408") {
        throw Error(std::string("cannot read: status ") + (code != nullptr ? code : "none"));
      }
      return pull_if_over();
    }
    --awaited_;
    jsMsgMetaData* data = nullptr;
    check(natsMsg_GetMetaData(&data, message), reading);
    const NatsOwned<jsMsgMetaData, jsMsgMetaData_Destroy> owned_data{data};
    const auto size = static_cast<std::size_t>(natsMsg_GetDataLength(message));
    return Stored{size == 0 ? std::string() : std::string(natsMsg_GetData(message), size),
                  data->Sequence.Stream,
                  std::min(nats_epoch_ + std::chrono::nanoseconds(data->Timestamp), Clock::now()),
                  data->NumPending == 0};
  }

 private:
  // By the clock, since the notice that a pull has expired may never come, or come after the next.
  std::optional<Stored> pull_if_over() {
    if (Clock::now() - pulled_at_ >= pull_time * 0.9) awaited_ = 0;
    return std::nullopt;
  }

  void check(natsStatus status, const char* doing) const {
    if (status == NATS_OK) return;
    std::string cause = last_nats_error(status);
    // A request that is not permitted only times out, and the connection knows why.
    const char* text = nullptr;
    if (connection_ &&
        natsConnection_GetLastError(connection_.get(), &text) == NATS_NOT_PERMITTED) {
      cause = text;
    }
    throw Error(std::string(doing) + ": " + cause);
  }

  NatsOwned<natsConnection, natsConnection_Destroy> connection_;
  NatsOwned<jsCtx, jsCtx_Destroy> context_;
  NatsOwned<natsSubscription, natsSubscription_Destroy> subscription_;
  std::string inbox_;
  std::string pull_subject_;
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
