#include "tools/judge/host.h"

#include <fmt/core.h>
#include <sys/resource.h>

#include <cstdio>
#include <filesystem>
#include <mutex>

#include "acl/acl.h"
#include "sim/device/machine/announcer.h"
#include "sim/device/machine/device.h"
#include "sim/device/machine/faults.h"
#include "sim/listeners/timing/profile_file.h"
#include "sim/listeners/timing/profiler.h"
#include "tilecast_sim/launch.h"
#include "tools/judge/attributes.h"
#include "tools/judge/host_pointers.h"
#include "tools/judge/host_work.h"
#include "tools/judge/wire.h"

namespace tilecast::judge {
namespace {

namespace sim = tilecast_sim;

void require(aclError status) {
  if (status == ACL_SUCCESS) return;
  const char* reason = aclGetRecentErrMsg();
  throw std::runtime_error(reason != nullptr ? reason : fmt::format("ACL error {}", status));
}

/// Counts launches, and finds the last writer of one byte.
class Witness : public sim::Listener {
 public:
  Witness(Observations& seen, sim::Range watched) : seen_(seen), watched_(watched) {}

  void on_launch(const sim::Launch& /*launch*/, const sim::Settings& /*settings*/,
                 bool again) override {
    if (again) {
      seen_.writer = before_launch_;
    } else {
      before_launch_ = seen_.writer;
      ++seen_.launches;
    }
  }

  void on_meeting(std::span<const sim::Block> blocks, sim::Findings& /*findings*/) override {
    if (watched_.empty()) return;
    for (std::int64_t core = 0; core < std::ssize(blocks); ++core) {
      for (const sim::Traffic& traffic : blocks[core].traffic.allocations()) {
        if (const auto write = traffic.writes.find(watched_)) {
          seen_.writer = {core, sim::line_of(write->value.site)};
        }
      }
    }
  }

 private:
  Observations& seen_;
  sim::Range watched_;
  std::optional<Writer> before_launch_;
};

/// A case's tensors on the device, inputs first.
class DeviceTensors {
 public:
  explicit DeviceTensors(const Case& c) : tensors_(c.inputs), inputs_(c.inputs.size()) {
    tensors_.insert(tensors_.end(), c.outputs.begin(), c.outputs.end());
    for (Tensor& tensor : tensors_) {
      if (tensor.name.empty()) tensor.name = plain_name(addresses_.size());
      place(tensor, addresses_.size() < inputs_);
    }
    for (const TensorInfo& info : infos_) groups_.push_back({&info, 1});
  }

  DeviceTensors(const DeviceTensors&) = delete;
  DeviceTensors& operator=(const DeviceTensors&) = delete;

  ~DeviceTensors() {
    for (void* address : addresses_) {
      if (is_live(address)) aclrtFree(address);
    }
  }

  void* const* addresses() const { return addresses_.data(); }
  const TensorGroupInfo* groups() const { return groups_.data(); }

  sim::Range range_of(const std::optional<OutputByte>& byte) const {
    if (!byte) return {};
    const auto start = reinterpret_cast<std::uint64_t>(addresses_[inputs_ + byte->output]);
    return {start + byte->offset, start + byte->offset + 1};
  }

  HostWorkWatch watch_host() const {
    std::vector<HostWorkWatch::Place> inputs;
    std::vector<HostWorkWatch::Place> outputs;
    for (std::size_t i = 0; i < tensors_.size(); ++i) {
      const auto start = reinterpret_cast<std::uint64_t>(addresses_[i]);
      (i < inputs_ ? inputs : outputs)
          .push_back({{start, start + tensors_[i].bytes}, tensors_[i].name});
    }
    return {inputs, outputs};
  }

  std::optional<Failure> find_freed() const {
    for (std::size_t i = 0; i < tensors_.size(); ++i) {
      if (is_live(addresses_[i])) continue;
      return Failure{Failure::Kind::crash, "freed " + tensors_[i].name + ", which its caller owns"};
    }
    return std::nullopt;
  }

  /// Where this program allocated a tensor is of no use to the author, so notes say which it is.
  void name_in(std::string& note) const {
    for (const Tensor& tensor : tensors_) {
      const std::string place = " made at " + sim::to_string(site_of(tensor));
      if (!note.ends_with(place)) continue;
      note.resize(note.size() - place.size());
      if (note.ends_with(" was")) note.replace(note.size() - 3, 3, "is");
      note += " " + tensor.name;
    }
  }

  /// Reads the device's memory directly, which works even after a kernel has failed.
  void collect(std::vector<std::size_t>& changed_inputs) const {
    for (std::size_t i = 0; i < tensors_.size(); ++i) {
      const Tensor& tensor = tensors_[i];
      if (tensor.bytes == 0) continue;
      if (i >= inputs_) {
        std::memcpy(tensor.data, addresses_[i], tensor.bytes);
      } else if (std::memcmp(tensor.data, addresses_[i], tensor.bytes) != 0) {
        changed_inputs.push_back(i);
      }
    }
  }

 private:
  static sim::Site site_of(const Tensor& tensor) { return sim::Site::here(tensor.name.c_str(), 0); }

  static bool is_live(const void* address) {
    const sim::Allocation* allocation = sim::Device::get().allocation_near(address);
    return allocation != nullptr &&
           allocation->bytes.begin == reinterpret_cast<std::uint64_t>(address);
  }

  std::string plain_name(std::size_t index) const {
    if (index < inputs_) return fmt::format("input {}, counting from 0", index);
    if (tensors_.size() == inputs_ + 1) return "the output";
    return fmt::format("output{}", index - inputs_);
  }

  void place(const Tensor& tensor, bool is_input) {
    void* address = nullptr;
    const std::uint64_t bytes = tensor.bytes;
    require(aclrtMalloc(&address, std::max<std::uint64_t>(bytes, 1), ACL_MEM_MALLOC_HUGE_FIRST));
    addresses_.push_back(address);
    const_cast<sim::Allocation*>(sim::Device::get().allocation_near(address))->site =
        site_of(tensor);
    sim::Device::get().allocation_near(address)->is_all_results = !is_input;
    require(is_input ? aclrtMemcpy(address, bytes, tensor.data, bytes, ACL_MEMCPY_HOST_TO_DEVICE)
                     : aclrtMemset(address, bytes, kPoison, bytes));
    infos_.push_back(
        {tensor.shape.data(), std::ssize(tensor.shape), static_cast<std::int32_t>(tensor.type)});
  }

  std::vector<Tensor> tensors_;
  std::size_t inputs_;
  std::vector<void*> addresses_;
  std::vector<TensorInfo> infos_;
  std::vector<TensorGroupInfo> groups_;
};

/// Keeps the findings so far in a file, for a case that ends in a crash or at a limit.
class FindingsLog : public sim::Listener {
 public:
  FindingsLog(std::string path, const DeviceTensors& tensors)
      : path_(std::move(path)), tensors_(tensors) {}

  void on_finding(const sim::Finding& finding) override {
    const std::lock_guard lock(mutex_);
    sim::Finding* kept = findings_.keep(finding);
    if (kept == nullptr || path_.empty()) return;
    for (std::string& note : kept->notes) tensors_.name_in(note);
    std::string bytes;
    serialise<MessageFields>(bytes, findings_.list());
    // This process may be killed at any moment, so the file is replaced whole.
    write_file(path_ + ".new", bytes);
    std::filesystem::rename(path_ + ".new", path_);
  }

 private:
  std::string path_;
  const DeviceTensors& tensors_;
  std::mutex mutex_;
  sim::Findings findings_;
};

sim::Settings settings_for(const Case& c) {
  sim::Settings settings = sim::settings_from_environment();
  settings.announces = false;
  settings.quiet_text_bytes = 64 << 10;
  if (const sim::Chip* chip = sim::find_chip(c.chip)) {
    settings.chip = chip;
    settings.cores = chip->vector_cores;
  }
  if (c.cores > 0) settings.cores = c.cores;
  return settings;
}

}  // namespace

void prepare_host() {
  const rlimit no_core_file = {0, 0};
  setrlimit(RLIMIT_CORE, &no_core_file);
  std::setvbuf(stdout, nullptr, _IONBF, 0);
  sim::catch_kernel_faults();
  require(aclInit(nullptr));
  require(aclrtSetDevice(0));
  hide_host_memory_from_kernels();
}

Callee callee_of(Entry entry) {
  return
      [entry](const Case& c, void* const* addresses, const TensorGroupInfo* groups, void* stream) {
        const AttributeAddresses attributes(c.attributes);
        entry(addresses, groups, sim::Device::get().settings().cores, stream, attributes.data());
        return std::nullopt;
      };
}

Callee callee_of(const ProjectCall& call) {
  sim::prefer_architecture(call.architecture().number);
  return [call](const Case& c, void* const* addresses, const TensorGroupInfo* /*groups*/,
                void* stream) { return call.run(c, addresses, stream); };
}

CaseResult run_case(const Callee& callee, const Case& c, const std::string& profile_file,
                    const std::string& findings_file) {
  sim::Device& device = sim::Device::get();
  device.configure(settings_for(c));
  aclrtStream stream = nullptr;
  require(aclrtCreateStream(&stream));
  const DeviceTensors tensors(c);

  CaseResult result;
  Observations& seen = result.seen;
  Witness witness(seen, tensors.range_of(c.watched));
  sim::Profiler profiler(
      c.detail, [&](const sim::Profile& profile) { sim::append_profile(profile_file, profile); });
  FindingsLog log(findings_file, tensors);
  device.add_listener(log);
  HostWorkWatch host_work = tensors.watch_host();
  device.add_listener(witness);
  device.add_listener(host_work);
  if (c.wants_profiles) device.add_listener(profiler);
  result.failure = callee(c, tensors.addresses(), tensors.groups(), stream);
  aclrtSynchronizeStream(stream);  // A failure here is among the findings.
  aclrtSynchronizeDevice();
  device.remove_listener(profiler);
  device.remove_listener(host_work);
  device.remove_listener(witness);
  device.remove_listener(log);

  aclrtDestroyStream(stream);
  if (std::string trouble = sim::Announcer::get().take_trouble(); !trouble.empty()) {
    result.failure = Failure{Failure::Kind::cannot_judge, std::move(trouble)};
  }
  if (!result.failure) result.failure = tensors.find_freed();
  if (!result.failure) {
    tensors.collect(seen.changed_inputs);
    host_work.conclude(seen);
  }
  const std::optional<sim::Site> launch = take_launch_with_host_pointer();
  seen.findings = device.take_findings();
  for (sim::Finding& finding : seen.findings) {
    for (std::string& note : finding.notes) tensors.name_in(note);
    if (launch && finding.message.ends_with("an invalid pointer")) {
      finding.notes.push_back("a card cannot read host memory, and the launch at " +
                              sim::to_string(*launch) + " passes an address in it");
    }
  }
  return result;
}

}  // namespace tilecast::judge
