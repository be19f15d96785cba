// The compiler behind `tilecast cc`. In the toolkit it has the name of the vendor's, bisheng.
#include <cstdio>

#include "sim/toolchain/driver/build.h"
#include "sim/toolchain/driver/host.h"
#include "sim/toolchain/driver/tokens.h"

int main(int argc, char** argv) {
  using namespace tilecast_sim::driver;
  constexpr int kBadProgram = 1;
  constexpr int kBadUsage = 2;
  try {
    const Options options = parse_options(Words(argv + 1, argv + argc));
    if (options.goal == Goal::help) {
      write_output("-", usage());
    } else if (options.goal == Goal::version) {
      write_output("-", "tilecast cc " TILECAST_VERSION "\n");
    } else {
      build(options);
    }
    return 0;
  } catch (const CommandFailed&) {
    return kBadProgram;
  } catch (const SourceError& error) {
    std::fprintf(stderr, "%s\n", error.what());
    return kBadProgram;
  } catch (const std::exception& error) {
    std::fprintf(stderr, "tilecast: error: %s\n", error.what());
    return kBadUsage;
  }
}
