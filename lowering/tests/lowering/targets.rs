//! Runs a test on each target.

/// Makes two tests of each function that takes a `Target`.
macro_rules! on_both_targets {
    ($($name:ident)*) => {$(
        mod $name {
            #[test]
            #[cfg_attr(not(target_arch = "x86_64"), ignore = "needs qemu-x86_64")]
            fn x86_64() {
                super::$name(super::Target::X86_64);
            }

            #[test]
            #[cfg_attr(not(target_arch = "aarch64"), ignore = "needs qemu-aarch64")]
            fn aarch64() {
                super::$name(super::Target::AArch64);
            }
        }
    )*};
}
