//! The library functions that LLVM knows more of than their declarations say, modelled here or not.

const OTHERS: &str = "atof atoi atol atoll bcopy bzero fclose fflush fiprintf fls flsl flsll fopen fprintf fputc \
    fputc_unlocked fputs fputs_unlocked fread fwrite fwrite_unlocked getenv htonl htons iprintf memalign \
    memccpy memrchr memset_pattern16 ntohl ntohs perror posix_memalign printf putc reallocf siprintf snprintf \
    sprintf sscanf stpncpy strcasecmp strcspn strdup strlcat strlcpy strncasecmp strncat strndup strpbrk \
    strspn strstr strtod strtof strtol strtoll strtoul strtoull valloc vfprintf vprintf vsnprintf vsprintf \
    wcslen __cxa_atexit __cxa_guard_abort __cxa_guard_acquire __cxa_guard_release atexit";

/// Each also stands for its `float` and `long double` forms.
const MATH: &str = "acos acosh asin asinh atan atan2 atanh cabs cbrt ceil copysign cos cosh cospi erf exp exp10 exp2 \
    expm1 fabs fdim floor fma fmax fmaximum_num fmin fminimum_num fmod frexp hypot ilogb ldexp log log10 log1p \
    log2 logb lrint lround modf nan nearbyint nextafter pow remainder remquo rint round roundeven scalbn sin \
    sincos sinh sinpi sqrt tan tanh tgamma trunc";

pub(crate) fn is_library_function(name: &str) -> bool {
    let is_math = |name| MATH.split(' ').any(|it| it == name);
    OTHERS.split(' ').any(|it| it == name)
        || is_math(name)
        || name.strip_suffix(['f', 'l']).is_some_and(is_math)
        || name.starts_with("__") && name.ends_with("_chk")
}
