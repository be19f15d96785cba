// Made by scripts/fit_maths.py. Polynomials start with their lowest term.
#pragma once

#include <array>

#include "cpu/loop/maths/tools.h"

namespace tilecast::cpu::maths {

// Constants, as sums of floats.
inline constexpr std::array kLn2F32 = {0.6931471824645996, -1.9046542121259336e-09};
inline constexpr std::array kLn2F64 = {0.6931471805599453, 2.3190468138462996e-17};
inline constexpr Numbers kLn2 = {kLn2F32, kLn2F64};
inline constexpr std::array kLog2EF32 = {1.4426950216293335, 1.925963033500011e-08};
inline constexpr std::array kLog2EF64 = {1.4426950408889634, 2.0355273740931033e-17};
inline constexpr Numbers kLog2E = {kLog2EF32, kLog2EF64};
inline constexpr std::array kLog10EF32 = {0.4342944920063019, -1.0103049952192578e-08};
inline constexpr std::array kLog10EF64 = {0.4342944819032518, 1.098319650216765e-17};
inline constexpr Numbers kLog10E = {kLog10EF32, kLog10EF64};
inline constexpr std::array kLog10Of2F32 = {0.3010300099849701, -1.432098883924482e-08};
inline constexpr std::array kLog10Of2F64 = {0.3010299956639812, -2.8037281277851704e-18};
inline constexpr Numbers kLog10Of2 = {kLog10Of2F32, kLog10Of2F64};
inline constexpr std::array kTwoThirdsF32 = {0.6666666865348816, -1.9868215517249155e-08};
inline constexpr std::array kTwoThirdsF64 = {0.6666666666666666, 3.700743415417188e-17};
inline constexpr Numbers kTwoThirds = {kTwoThirdsF32, kTwoThirdsF64};
// Every part is positive, so that subtracting 0 times each leaves -0 as it is.
inline constexpr std::array kPiF32 = {3.141592502593994, 1.5099578831723193e-07,
                                      1.078060505991553e-14};
inline constexpr std::array kPiF64 = {3.141592653589793, 1.224646799147353e-16,
                                      2.1657133478438278e-32};
inline constexpr Numbers kPi = {kPiF32, kPiF64};

// The fit errs by 1.1 / 2^24 and by 0.034 / 2^53.
inline constexpr std::array kExpF32 = {1.0,
                                       0.999999463558197,
                                       0.49999135732650757,
                                       0.16668184101581573,
                                       0.04189937934279442,
                                       0.008261711336672306};
inline constexpr std::array kExpF64 = {1.0,
                                       1.0,
                                       0.5000000000000012,
                                       0.16666666666666488,
                                       0.041666666666519366,
                                       0.008333333333443172,
                                       0.0013888888946083427,
                                       0.00019841269622468847,
                                       2.480149082036194e-05,
                                       2.7557479501871983e-06,
                                       2.763099314205114e-07,
                                       2.5034730527946976e-08};
inline constexpr Numbers kExp = {kExpF32, kExpF64};

// The fit errs by 0.23 / 2^24 and by 0.0025 / 2^53.
inline constexpr std::array kExpm1F32 = {0.5, 0.1666654348373413, 0.04166644811630249,
                                         0.008366541936993599, 0.0013936543837189674};
inline constexpr std::array kExpm1F64 = {0.5,
                                         0.16666666666666677,
                                         0.041666666666666685,
                                         0.008333333333321445,
                                         0.001388888888887293,
                                         0.0001984126988655422,
                                         2.4801587350484227e-05,
                                         2.7557243807529836e-06,
                                         2.755725034599968e-07,
                                         2.5109169535953736e-08,
                                         2.0922313145542085e-09};
inline constexpr Numbers kExpm1 = {kExpm1F32, kExpm1F64};

// The fit errs by 1.5 / 2^24 and by 0.037 / 2^53.
inline constexpr std::array kSigmoidF32 = {1.0,
                                           -0.9999997019767761,
                                           0.4999914765357971,
                                           -0.16667649149894714,
                                           0.04189815744757652,
                                           -0.008289619348943233};
inline constexpr std::array kSigmoidF64 = {1.0,
                                           -1.0,
                                           0.5000000000000012,
                                           -0.16666666666666485,
                                           0.04166666666651961,
                                           -0.008333333333449879,
                                           0.001388888894598084,
                                           -0.00019841269600128462,
                                           2.4801490951613448e-05,
                                           -2.755750476126357e-06,
                                           2.763094070810239e-07,
                                           -2.5025423032099743e-08};
inline constexpr Numbers kSigmoid = {kSigmoidF32, kSigmoidF64};

// The fit errs by 0.014 / 2^24 and by 0.011 / 2^53.
inline constexpr std::array kLogF32 = {0.6666677594184875, 0.39977580308914185, 0.2987094223499298};
inline constexpr std::array kLogF64 = {
    0.6666666666666735,  0.3999999999941057,  0.285714287432274, 0.22222198491364675,
    0.18183568443219755, 0.15313947281244047, 0.1479697132272168};
inline constexpr Numbers kLog = {kLogF32, kLogF64};

// The fit errs by 0.00049 / 2^24 and by 0.0001 / 2^53.
inline constexpr std::array kPowLogF32 = {0.6666666269302368, 0.40000852942466736,
                                          0.2850997745990753, 0.24031205475330353};
inline constexpr std::array kPowLogF64 = {
    0.4000000000000226, 0.28571428570096963, 0.22222222520389814, 0.1818178432601414,
    0.1538675924171769, 0.1325677279616981,  0.13196750597752654};
inline constexpr Numbers kPowLog = {kPowLogF32, kPowLogF64};

// The fit errs by 0.99 / 2^24 and by 1.6 / 2^53.
inline constexpr std::array kSinF32 = {0.0, -0.16666625440120697, 0.008332335390150547,
                                       -0.0001976479252334684, 2.522420800232794e-06};
inline constexpr std::array kSinF64 = {0.0,
                                       -0.1666666666666612,
                                       0.008333333333279857,
                                       -0.00019841269823467713,
                                       2.7557316397346395e-06,
                                       -2.505186718373577e-08,
                                       1.6047682083074028e-10,
                                       -7.368258172176064e-13};
inline constexpr Numbers kSin = {kSinF32, kSinF64};

// The fit errs by 0.014 / 2^24 and by 0.0033 / 2^53.
inline constexpr std::array kTanF32 = {1.0, -0.11138417571783066, 0.001076828339137137};
inline constexpr std::array kTanF64 = {1.0, -0.13338308852463238, 0.00342483744433082,
                                       -1.786082834715513e-05};
inline constexpr Numbers kTan = {kTanF32, kTanF64};
inline constexpr std::array kTanDivisorF32 = {1.0, -0.44471749663352966, 0.015982598066329956};
inline constexpr std::array kTanDivisorF64 = {1.0, -0.4667164218579657, 0.025663644730319093,
                                              -0.00031180679231074417, 4.98149890708717e-07};
inline constexpr Numbers kTanDivisor = {kTanDivisorF32, kTanDivisorF64};

// The fit errs by 0.081 / 2^24 and by 0.13 / 2^53.
inline constexpr std::array kAsinF32 = {0.0,
                                        0.16666752099990845,
                                        0.0749531015753746,
                                        0.045469019562006,
                                        0.024185502901673317,
                                        0.04215701296925545};
inline constexpr std::array kAsinF64 = {0.0,
                                        0.16666666666665408,
                                        0.07500000000337086,
                                        0.04464285682829085,
                                        0.03038195913796612,
                                        0.02237175803531192,
                                        0.017359704896047812,
                                        0.013885234861049133,
                                        0.01216921203816623,
                                        0.006527985585847304,
                                        0.019528211249016353,
                                        -0.016224136430153642,
                                        0.03191217287186693};
inline constexpr Numbers kAsin = {kAsinF32, kAsinF64};

// The fit errs by 0.52 / 2^24 and by 0.055 / 2^53.
inline constexpr std::array kAtanF32 = {0.0, -1.2077046632766724, -0.67457115650177,
                                        -0.010580730624496937};
inline constexpr std::array kAtanF64 = {0.0,
                                        -401.73911124149436,
                                        -899.8588769631953,
                                        -705.546772806886,
                                        -230.02740207972892,
                                        -28.563062633759724,
                                        -0.9023177710884588};
inline constexpr Numbers kAtan = {kAtanF32, kAtanF64};
inline constexpr std::array kAtanDivisorF32 = {3.6231353282928467, 4.1971821784973145, 1.0};
inline constexpr std::array kAtanDivisorF64 = {1205.21733372449,
                                               3422.7070311236325,
                                               3653.742822662841,
                                               1817.1925688119743,
                                               422.3216588417211,
                                               39.87890724546958,
                                               1.0};
inline constexpr Numbers kAtanDivisor = {kAtanDivisorF32, kAtanDivisorF64};

// The fit errs by 0.71 / 2^24 and by 1.1 / 2^53.
inline constexpr std::array kTanhF32 = {0.0, -80.93926239013672, -0.9288316369056702,
                                        -5.616629641735926e-05};
inline constexpr std::array kTanhF64 = {0.0,
                                        -14475229813.230907,
                                        -277606250.78789717,
                                        -1395268.3706993705,
                                        -2273.320131341981,
                                        -0.982096927697515,
                                        -1.117725066345354e-06};
inline constexpr Numbers kTanh = {kTanhF32, kTanhF64};
inline constexpr std::array kTanhDivisorF32 = {971.273193359375, 108.27134704589844, 1.0};
inline constexpr std::array kTanhDivisorF64 = {173702757758.77258, 20701550785.329174,
                                               329191821.66189545, 1534787.0805055215,
                                               2392.806639761943,  1.0};
inline constexpr Numbers kTanhDivisor = {kTanhDivisorF32, kTanhDivisorF64};

// The fit errs by 1.3 / 2^24 and by 0.62 / 2^53.
inline constexpr std::array kErfF32 = {73.49594116210938, 0.49513500928878784, -8.951980590820312,
                                       -0.7625554203987122, -0.002246354939416051};
inline constexpr std::array kErfF64 = {
    368524236237.3479,  65386542521.59993,   -27912717198.984722, -10368997435.18273,
    -2537204556.038517, -290126286.5958044,  -28747809.786549773, -1458200.1260514045,
    -86500.85882222817, -2051.5883970451882, -60.30856754204244,  -0.939041427240822};
inline constexpr Numbers kErf = {kErfF32, kErfF64};
inline constexpr std::array kErfDivisorF32 = {572.4915771484375, 79.44497680664062,
                                              19.61805534362793, 1.0};
inline constexpr std::array kErfDivisorF64 = {
    2870592204132.077,  888378073756.128,  295188973654.7924, 47567599205.51292,
    7444346008.126179,  652730573.4465214, 56648897.46577101, 2507083.0191092053,
    136061.31066556266, 2832.76670609362,  86.4111102054499,  1.0};
inline constexpr Numbers kErfDivisor = {kErfDivisorF32, kErfDivisorF64};

}  // namespace tilecast::cpu::maths
