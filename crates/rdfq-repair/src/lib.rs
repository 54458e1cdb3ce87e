//! What should the value be?
