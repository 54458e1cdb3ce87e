//! What holds for one entity?
