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

/// Those to whose declarations LLVM adds attributes, and which it otherwise leaves alone.
const ANNOTATED: &str = "access chmod chown clearerr closedir ctermid fdopen feof ferror fgetc fgetpos fgets fileno flockfile \
    fopen64 fscanf fseek fseeko fsetpos fstat fstat64 fstatvfs ftell ftello ftrylockfile funlockfile getc getc_unlocked \
    getchar getchar_unlocked getitimer getlogin_r getpwnam gets gettimeofday lchown lstat mkdir mktime open open64 opendir \
    pclose popen pread putc_unlocked putchar_unlocked pwrite qsort read readlink realpath remove rename rewind rmdir scanf \
    setbuf setitimer setvbuf stat stat64 statvfs strcoll strtok strtok_r strtold strxfrm system times tmpfile uname ungetc \
    unlink unsetenv utime utimes vfscanf vscanf vsscanf write __cxa_throw __errno_location __isoc99_scanf __isoc99_sscanf";

pub(crate) fn is_library_function(name: &str) -> bool {
    let is_math = |name| MATH.split(' ').any(|it| it == name);
    [OTHERS, ANNOTATED].iter().flat_map(|names| names.split(' ')).any(|it| it == name)
        || is_math(name)
        || name.strip_suffix(['f', 'l']).is_some_and(is_math)
        || name.starts_with("__") && name.ends_with("_chk")
}
