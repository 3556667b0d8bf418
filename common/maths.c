#include "common/maths.h"

#include <sleef.h>

// SLEEF's "cinz" functions are its bit-reproducible ones without fused multiply-add.

double maths_log(double x) {
    return Sleef_cinz_logd1_u35purec(x);
}

double maths_exp(double x) {
    return Sleef_cinz_expd1_u10purec(x);
}

double maths_pow(double x, double y) {
    return Sleef_cinz_powd1_u10purec(x, y);
}

double maths_sin(double x) {
    return Sleef_cinz_sind1_u35purec(x);
}

double maths_cos(double x) {
    return Sleef_cinz_cosd1_u35purec(x);
}

double maths_normal_cdf(double x) {
    return Sleef_cinz_erfcd1_u15purec(-x * M_SQRT1_2) / 2;
}

double maths_t95(double degrees_of_freedom) {
    static const double few[] = {12.706, 4.303, 3.182, 2.776, 2.571};
    if (degrees_of_freedom < 6)
        return few[(int)fmax(degrees_of_freedom, 1) - 1];
    // Fisher's series about the normal quantile; within 0.001 from six degrees on.
    double inverse = 1 / degrees_of_freedom;
    return 1.959964 + inverse * (2.372272 + inverse * (2.822499 + inverse * 2.555850));
}
