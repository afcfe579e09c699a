#pragma once

// The C library picks its sin, pow and kin by CPU, and their last bits differ. These use only + - * / and sqrt, which
// IEEE 754 fixes, so anything that reaches a pack must use them, also in place of GLM's rotate, angleAxis and slerp.
// They are good to about 1e-14 for ordinary arguments.
namespace kiln::portable {

double sin(double radians);
double cos(double radians);
double tan(double radians);
double atan2(double y, double x);
// The argument is clamped to -1..1.
double acos(double cosine);
double exp(double x);
double log(double x);
// For base >= 0.
double pow(double base, double exponent);

// The exact sRGB curve and its inverse.
double srgb_to_linear(double encoded);
double linear_to_srgb(double linear);

}  // namespace kiln::portable
