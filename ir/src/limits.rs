//! The largest input that the parser takes. Each limit is far above what compilers write.

/// The bytes of one module's text.
pub const TEXT_BYTES: usize = 256 << 20;

/// How deep types, constants and metadata may nest, through named types too.
pub const NESTING: u32 = 256;

/// The bits of an integer type.
pub const INT_WIDTH: u32 = 1 << 16;

/// The elements of a vector type.
pub const VECTOR_LENGTH: u32 = 1 << 16;

/// The types that make up one type once all names are expanded. An array's element counts once.
pub const TYPE_PARTS: u64 = 1 << 20;

/// The attributes of one function or call, with its groups expanded.
pub const ATTRIBUTES: usize = 512;
