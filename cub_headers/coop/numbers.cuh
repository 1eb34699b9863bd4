//! @file
//! The 16-bit floating-point and the complex item types.
//!
//! They stand in for `cuda_fp16.h`, `cuda_bf16.h` and `<cuda/std/complex>`, which take long to
//! compile, and they have NumPy's layouts.

#pragma once

#include <cuda/__type_traits/is_floating_point.h>
#include <coop/operands.cuh>
#include <cub/util_type.cuh>
#include <cuda/std/limits>

namespace coop {
namespace detail {

template <class Number>
using IfArithmetic = cuda::std::enable_if_t<cuda::std::is_arithmetic_v<Number>, int>;

// Rounding to the nearest float and then to 16 bits could round twice in the same direction.
// Rounding towards zero, and noting in the last bit that something was lost, cannot.
template <class Number>
__device__ __forceinline__ float rounded_to_odd(Number number) {
  if constexpr (cuda::std::is_same_v<Number, float> || sizeof(Number) <= 2) {
    return static_cast<float>(number);
  } else {
    float near;
    if constexpr (cuda::std::is_floating_point_v<Number>) {
      near = __double2float_rz(number);
    } else if constexpr (cuda::std::is_signed_v<Number>) {
      near = __ll2float_rz(number);
    } else {
      near = __ull2float_rz(number);
    }
    return __uint_as_float(__float_as_uint(near) | (static_cast<Number>(near) != number));
  }
}

__device__ __forceinline__ unsigned short half_bits(float number) {
  unsigned short bits;
  asm("cvt.rn.f16.f32 %0, %1;" : "=h"(bits) : "f"(number));
  return bits;
}

__device__ __forceinline__ unsigned short brain_bits(float number) {
  unsigned short bits;
#if __CUDA_ARCH__ >= 800
  asm("cvt.rn.bf16.f32 %0, %1;" : "=h"(bits) : "f"(number));
#else
  const unsigned wide = __float_as_uint(number);
  bits = number != number ? 0x7fff : (wide + 0x7fff + (wide >> 16 & 1)) >> 16;
#endif
  return bits;
}

}  // namespace detail

//! A 16-bit floating-point number. It converts and compares; `InFloat32` computes with it.
//!
//! @tparam Brain Whether it is a bfloat16, with 8 bits of exponent, and not an IEEE half with 5.
template <bool Brain>
struct Float16 {
  unsigned short bits;  //!< The sign, the exponent and the fraction.

  //! Leaves the number undefined.
  Float16() = default;

  //! Rounds a number to the nearest value, and a tie to the even one.
  template <class Number, detail::IfArithmetic<Number> = 0>
  __device__ explicit Float16(Number number)
      : bits(Brain ? detail::brain_bits(detail::rounded_to_odd(number))
                   : detail::half_bits(detail::rounded_to_odd(number))) {}

  //! Rounds a number of the other format in the same way.
  __device__ explicit Float16(Float16<!Brain> other) : Float16(other.wide()) {}

  //! Converts the number as a `float` would be.
  template <class Number, detail::IfArithmetic<Number> = 0>
  __device__ explicit operator Number() const {
    return static_cast<Number>(wide());
  }

  //! Returns the `float` of the same value.
  __device__ float wide() const {
    if constexpr (Brain) {
      return __uint_as_float(static_cast<unsigned>(bits) << 16);
    } else {
      float number;
      asm("cvt.f32.f16 %0, %1;" : "=f"(number) : "h"(bits));
      return number;
    }
  }

  //! Compares by value: both zeros are equal, and a NaN equals nothing.
  __device__ bool operator!=(Float16 other) const { return wide() != other.wide(); }

  //! Compares by value.
  __device__ bool operator<(Float16 other) const { return wide() < other.wide(); }

  //! Compares by value.
  __device__ bool operator>(Float16 other) const { return wide() > other.wide(); }
};

//! NumPy's `float16`.
using Half = Float16<false>;

//! The upper half of a `float`, which PyTorch calls `bfloat16`.
using Bfloat16 = Float16<true>;

//! A complex number that is aligned as its parts are, like NumPy's.
//!
//! @tparam Part `float` or `double`.
template <class Part>
struct Complex {
  Part real;  //!< The real part.
  Part imag;  //!< The imaginary part.

  //! Leaves the number undefined.
  Complex() = default;

  //! Makes a number of its parts.
  __device__ Complex(Part real, Part imag) : real(real), imag(imag) {}

  //! Converts a real number.
  template <class Number>
  __device__ explicit Complex(Number number) : real(static_cast<Part>(number)), imag(0) {}

  //! Converts a complex number of another width.
  template <class Other>
  __device__ explicit Complex(Complex<Other> other) : real(other.real), imag(other.imag) {}

  //! Returns the sum.
  __device__ Complex operator+(Complex other) const {
    return {real + other.real, imag + other.imag};
  }

  //! Returns the difference.
  __device__ Complex operator-(Complex other) const {
    return {real - other.real, imag - other.imag};
  }

  //! Returns the product. As in NumPy, infinite parts get no special treatment.
  __device__ Complex operator*(Complex other) const {
    return {real * other.real - imag * other.imag, real * other.imag + imag * other.real};
  }

  //! Returns whether either part differs.
  __device__ bool operator!=(Complex other) const {
    return real != other.real || imag != other.imag;
  }
};

namespace detail {

// An operand as a primitive on floats takes it. `Operand` is what a forwarding reference deduces.
template <class Operand>
struct Widened {
  Operand& operand;

  __device__ __forceinline__ Operand& get() { return operand; }
};

template <bool Brain>
struct Widened<Float16<Brain>&> {
  Float16<Brain> value;

  __device__ __forceinline__ float get() { return value.wide(); }
};

template <bool Brain, int N>
struct Widened<const Float16<Brain> (&)[N]> {
  float wide[N];

  __device__ __forceinline__ Widened(const Float16<Brain> (&input)[N]) { copy(input, wide); }
  __device__ __forceinline__ auto& get() { return wide; }
};

template <bool Brain, int N>
struct Widened<Float16<Brain> (&)[N]> {
  Float16<Brain> (&output)[N];
  float wide[N];

  __device__ __forceinline__ Widened(Float16<Brain> (&given)[N]) : output(given) {
    copy(given, wide);
  }
  __device__ __forceinline__ ~Widened() { copy(wide, output); }
  __device__ __forceinline__ auto& get() { return wide; }
};

}  // namespace detail

//! Runs a primitive on 16-bit floats by widening them, so that each result is rounded only once.
//!
//! @tparam Primitive A primitive whose item type is `float`.
template <class Primitive>
struct InFloat32 {
  //! The shared memory of one group.
  using Storage = typename Primitive::Storage;

  //! Runs the primitive.
  //!
  //! @param storage The group's shared memory.
  //! @param operands The primitive's own, with `Float16` for `float`. Arrays that are only read must be `const`.
  template <class... Operands>
  static __device__ __forceinline__ void run(Storage& storage, Operands&&... operands) {
    Primitive::run(storage, detail::Widened<Operands>{operands}.get()...);
  }
};

}  // namespace coop

//! @cond
// What CUB's radix sort and selection ask of a floating-point key.
template <bool Brain>
inline constexpr bool cuda::is_floating_point_v<coop::Float16<Brain>> = true;

template <bool Brain>
class cuda::std::numeric_limits<coop::Float16<Brain>> {
 public:
  static constexpr bool is_specialized = true;
};

template <bool Brain>
struct cub::NumericTraits<coop::Float16<Brain>>
    : cub::BaseTraits<cub::FLOATING_POINT, true, unsigned short, coop::Float16<Brain>> {
  static constexpr bool is_primitive = false;  // Or CUB would assign it to a volatile variable.
};
//! @endcond
