//! Changes to a graph that a person can review.
