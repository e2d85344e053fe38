/* The elementary functions, for folding. They are good to some 14 digits, which is enough to round
 * to the nearest float, and unlike the C library's they give the same bits on every system.
 * Arguments are finite. A result is a NaN where the function has no finite value. */
#pragma once

double elementary_sqrt(double x);
double elementary_exp(double x);
double elementary_exp2(double x);
double elementary_log(double x);
double elementary_log2(double x);
/* As in C, a negative base may have a whole exponent, and any base to the power 0 is 1. */
double elementary_pow(double base, double exponent);

/* These three also give a NaN for an angle of more than a million, which they cannot reduce. */
double elementary_sin(double x);
double elementary_cos(double x);
double elementary_tan(double x);

double elementary_asin(double x);
double elementary_acos(double x);
double elementary_atan(double x);
double elementary_atan2(double y, double x);
