// Made by scripts/fit_npu_maths.py. Polynomials start with their lowest term.
#pragma once

#include <array>
#include <cstdint>

namespace tilecast::ascend::lowering {

// The bits of 1 / pi after the point.
inline constexpr std::array<std::uint32_t, 7> kInversePi = {
    0x517CC1B7, 0x27220A94, 0xFE13ABE8, 0xFA9A6EE0, 0x6DB14ACC, 0x9E21C820, 0xFF28B1D5};

// The fit errs by 63 / 2^24.
inline constexpr std::array kErfArgument = {1.1283749341964722, 0.10285203158855438,
                                            -0.00040802941657602787, -0.0004463184450287372,
                                            3.545189611031674e-05};

// The fit errs by 2 / 2^24.
inline constexpr std::array kSinOfTurns = {6.283185958862305, -41.342002868652344,
                                           81.62680053710938, -77.17938995361328,
                                           44.409000396728516};

// The fit errs by 0.47 / 2^24.
inline constexpr std::array kTanOfHalfTurns = {
    3.1415927410125732, 10.335329055786133, 40.82489013671875, 161.0064697265625,
    736.69921875,       807.8947143554688,  27801.21484375};

// The fit errs by 11 / 2^24.
inline constexpr std::array kAtan = {
    0.9999993443489075, -0.3332650363445282,  0.19881382584571838, -0.13486823439598083,
    0.0838647186756134, -0.03700760006904602, 0.007861657068133354};

}  // namespace tilecast::ascend::lowering
