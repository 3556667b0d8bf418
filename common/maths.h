// Functions that give the same bits on every processor. The C library's do not: it picks versions with and
// without fused multiply-add at run time. Its sqrt, floor, round and fabs are exact, and safe to use.
#pragma once

#include <math.h>

double maths_log(double x);
double maths_exp(double x);
double maths_pow(double x, double y);
double maths_sin(double x);
double maths_cos(double x);
// The chance that a standard normal value is below x.
double maths_normal_cdf(double x);
// How many standard errors either side of a mean give a 95% interval (Student's t).
double maths_t95(double degrees_of_freedom);
