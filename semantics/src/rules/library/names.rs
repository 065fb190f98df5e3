//! The library functions that LLVM knows more of than their declarations say, modelled here or not.

const OTHERS: &str = "atexit atof atoi atol atoll bcopy bzero fclose fflush fiprintf fls flsl flsll fopen \
    fprintf fputc fputc_unlocked fputs fputs_unlocked fread fwrite fwrite_unlocked getenv htonl htons \
    iprintf memalign memccpy memrchr memset_pattern16 memset_pattern4 memset_pattern8 ntohl ntohs perror \
    posix_memalign printf putc pvalloc reallocarray reallocf siprintf snprintf sprintf sscanf stpncpy \
    strcasecmp strcspn strdup strlcat strlcpy strncasecmp strncat strndup strpbrk strspn strstr strtod \
    strtof strtol strtoll strtoul strtoull valloc vec_calloc vec_free vec_malloc vec_realloc vfprintf \
    vprintf vsnprintf vsprintf wcslen __atomic_load __atomic_store __cxa_atexit __cxa_guard_abort \
    __cxa_guard_acquire __cxa_guard_release __kmpc_alloc_shared __kmpc_free_shared __nvvm_reflect \
    __sincospi_stret __sincospif_stret __small_fprintf __small_printf __small_sprintf __strdup __strndup";

/// Each also stands for its `float` and `long double` forms.
const MATH: &str = "acos acosh asin asinh atan atan2 atanh cabs cbrt ceil copysign cos cosh cospi erf exp \
    exp10 exp2 expm1 fabs fdim floor fma fmax fmaximum_num fmin fminimum_num fmod frexp hypot ilogb ldexp \
    log log10 log1p log2 logb lrint lround modf nan nearbyint nextafter nexttoward pow remainder remquo rint \
    round roundeven scalbln scalbn sin sincos sinh sinpi sqrt tan tanh tgamma trunc __cospi __sinpi";

/// Those to whose declarations LLVM adds attributes, and which it otherwise leaves alone.
const ANNOTATED: &str = "access chmod chown clearerr closedir ctermid execl execle execlp execv execvP \
    execve execvp execvpe fdopen feof ferror fgetc fgetc_unlocked fgetpos fgets fgets_unlocked fileno \
    flockfile fopen64 fread_unlocked fscanf fseek fseeko fseeko64 fsetpos fstat fstat64 fstatvfs fstatvfs64 \
    ftell ftello ftello64 ftrylockfile funlockfile getc getc_unlocked getchar getchar_unlocked getitimer \
    getlogin_r getpwnam gets gettimeofday lchown lstat lstat64 mkdir mktime open open64 opendir pclose popen \
    pread putc_unlocked putchar_unlocked pwrite qsort read readlink realpath remove rename rewind rmdir \
    scanf setbuf setitimer setvbuf stat stat64 statvfs statvfs64 strcoll strtok strtok_r strtold strxfrm \
    system times tmpfile tmpfile64 uname ungetc unlink unsetenv utime utimes vfscanf vscanf vsscanf write \
    _IO_getc _IO_putc _ZSt9terminatev __cxa_throw __errno_location __isoc99_scanf __isoc99_sscanf \
    __strtok_r";

/// How the names of C++'s `new` and `delete` begin, in the Itanium and the Microsoft mangling.
const OPERATORS: &str = "_Znw _Zna _Zdl _Zda ??2@ ??3@ ??_U@ ??_V@ __size_returning_new";

pub(crate) fn is_library_function(name: &str) -> bool {
    let is_math = |name| MATH.split(' ').any(|it| it == name);
    [OTHERS, ANNOTATED].iter().flat_map(|names| names.split(' ')).any(|it| it == name)
        || is_math(name)
        || name.strip_suffix(['f', 'l']).is_some_and(is_math)
        || name.starts_with("__") && (name.ends_with("_chk") || name.ends_with("_finite"))
        || OPERATORS.split(' ').any(|it| name.starts_with(it))
}
