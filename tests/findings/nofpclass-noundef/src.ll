; run: @f() -> {poison}

source_filename = "input"

define nofpclass(zero psub) float @f() {
  ret float 0.000000e+00
}
