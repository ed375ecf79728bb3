#define STIFFNESS (3 * 0.5)

enum side { BELOW = -1, ABOVE = 2 };

static inline int side_of(double value) { return value < 0 ? BELOW : ABOVE; }

static inline double limited(double left, double right) {
  if (left * right <= 0) return 0;
  return 2 * left * right / (left + right);
}
