//! A libLLVM in a restartable worker process, for irref.
